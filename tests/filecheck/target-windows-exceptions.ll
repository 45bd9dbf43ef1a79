; An edge into a funclet takes no code, so a store that a handler can see stays in its loop.
; RUN: jettison opt -S %s | FileCheck %s
target triple = "x86_64-pc-windows-msvc"

declare i1 @may_throw() memory(none)
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: @counts(
; CHECK: loop:
; CHECK: store i32
; CHECK-NEXT: invoke
; CHECK: dispatch:
; CHECK-NOT: store
; CHECK: catchswitch
; CHECK-NOT: load
; CHECK: ret i32
define i32 @counts(ptr noalias %p) personality ptr @__CxxFrameHandler3 {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %more = invoke i1 @may_throw() to label %latch unwind label %dispatch
latch:
  br i1 %more, label %loop, label %done
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %catch to label %done
done:
  %last = load i32, ptr %p
  ret i32 %last
}
