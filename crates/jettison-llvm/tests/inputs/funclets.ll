; Windows exceptions, with a token that is used after the loop that made it.
target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"

declare i1 @may_throw(i32)
declare i32 @__CxxFrameHandler3(...)

define i32 @retries(ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  %first = invoke i1 @may_throw(i32 0) to label %loop unwind label %cleanup
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ], [ %i, %second ]
  %a = invoke i1 @may_throw(i32 %i) to label %second unwind label %dispatch
second:
  %b = invoke i1 @may_throw(i32 1) to label %loop unwind label %dispatch
dispatch:
  %where = phi i32 [ 1, %loop ], [ 2, %second ]
  %switch = catchswitch within none [label %handler, label %other] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  %next = add i32 %i, %where
  %stop = call i1 @may_throw(i32 %next) [ "funclet"(token %catch) ]
  br i1 %stop, label %leave, label %again
again:
  catchret from %catch to label %loop
leave:
  store i32 %next, ptr %p
  catchret from %catch to label %done
other:
  %all = catchpad within %switch [ptr null, i32 0, ptr null]
  catchret from %all to label %done
cleanup:
  %pad = cleanuppad within none []
  store i32 0, ptr %p
  cleanupret from %pad unwind to caller
done:
  %result = phi i32 [ %next, %leave ], [ %i, %other ]
  ret i32 %result
}
