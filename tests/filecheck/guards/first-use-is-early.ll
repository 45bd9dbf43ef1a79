; A copy of the loop runs until its loads have run. One that may not have run by then stays in the
; loop.
; RUN: jettison opt --passes=first-use -S %s | FileCheck %s

; CHECK-LABEL: @conditional_load_before(
; CHECK: load i32, ptr %q
; CHECK: load i32, ptr %q
define void @conditional_load_before(ptr noalias %a, ptr %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %w = load i32, ptr %q
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %w, %then ]
  br i1 %c, label %exit, label %stay
stay:
  %v = load i32, ptr %p
  %sum = add i32 %v, %got
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
