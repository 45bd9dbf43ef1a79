; Once its last branch is folded, %leave never goes round the outer loop. What it frees is gone
; all the same, so the load may not run before the inner loop unless it was going to.
; RUN: jettison opt -S %s | FileCheck %s
@again = internal global i1 false
declare void @release(ptr)

; CHECK-LABEL: @f(
; CHECK: call void @release
; CHECK-NOT: load i32
; CHECK: use:
; CHECK-NEXT: load i32
define i32 @f(ptr dereferenceable(4) %p, ptr %flag, i32 %n) {
entry:
  br label %outer
outer:
  %ready = load volatile i1, ptr %flag
  br i1 %ready, label %leave, label %wait
leave:
  call void @release(ptr %p)
  br label %inner
inner:
  %i = phi i32 [ 0, %leave ], [ %next, %latch ]
  %is_kept = load volatile i1, ptr %flag
  br i1 %is_kept, label %use, label %latch
use:
  %v = load i32, ptr %p
  br label %latch
latch:
  %step = phi i32 [ %v, %use ], [ 1, %inner ]
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %inner, label %last
last:
  %repeats = load i1, ptr @again
  br i1 %repeats, label %wait, label %done
wait:
  store i32 0, ptr %p
  br label %outer
done:
  ret i32 %next
}
