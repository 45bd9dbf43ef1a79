; The run-time check counts in 64 bits, and so cannot tell where narrower addresses wrap.
; RUN: jettison opt -S %s | FileCheck %s

target datalayout = "p:32:32"

; CHECK-LABEL: @laps_not_counted(
; CHECK: %new = add i32
define void @laps_not_counted(ptr %p, ptr %q, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = getelementptr inbounds i8, ptr %j, i64 4
  %more = icmp ne ptr %ahead, %q
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @not_versioned(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @not_versioned(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
