; A test limits an index for the run-time check only where it has passed, and not in the arm that
; leaves.
; RUN: jettison opt --passes=sink,version -S %s | FileCheck %s

; CHECK-LABEL: @index_has_passed_its_test(
; CHECK: !noalias
define i8 @index_has_passed_its_test(ptr %p, ptr %a, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i8 [ 0, %entry ], [ %sum, %stay ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %index = xor i64 %i, %k
  %at = getelementptr i8, ptr %a, i64 %index
  %fails = icmp uge i64 %index, 80
  br i1 %fails, label %out, label %stay, !prof !0
stay:
  %v = load i8, ptr %at
  %sum = add i8 %total, %v
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %sum
out:
  ret i8 %total
}

; CHECK-LABEL: @index_has_failed_its_test(
; CHECK-NOT: !noalias
; CHECK: ret i8
define i8 @index_has_failed_its_test(ptr %p, ptr %a, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %index = xor i64 %i, %k
  %at = getelementptr i8, ptr %a, i64 %index
  %v = load i8, ptr %at
  %fails = icmp uge i64 %index, 80
  br i1 %fails, label %out, label %stay, !prof !0
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 0
out:
  ret i8 %v
}

!0 = !{!"branch_weights", i32 1, i32 1000}
