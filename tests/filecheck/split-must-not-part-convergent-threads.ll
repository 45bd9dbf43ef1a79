; Splitting would keep a thread that makes the rare call from meeting the others at the next ballot.
; RUN: jettison opt -S --passes=split %s | FileCheck %s

; CHECK: call void @flush(
; CHECK-NEXT: br label %latch
declare i32 @ballot(i32) convergent nounwind willreturn memory(none)
declare void @flush(ptr)
define void @kernel(ptr %m, ptr noalias %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %p = getelementptr inbounds i32, ptr %in, i64 %i
  %v = load i32, ptr %p
  %b = call i32 @ballot(i32 %v) convergent
  %t = load i32, ptr %m
  %s = add i32 %t, %b
  store i32 %s, ptr %m
  %c = icmp sgt i32 %s, 1000
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  call void @flush(ptr %m)
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %d = icmp eq i64 %next, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}
!0 = !{!"branch_weights", i32 1, i32 1000}
