; Even eager hoisting puts nothing above the instruction that it needs.
; RUN: jettison opt --options=eager -S %s | FileCheck %s

declare i32 @compute()

; CHECK-LABEL: @result_of_an_invoke(
; CHECK: invoke
; CHECK: %v = add
define i32 @result_of_an_invoke() personality ptr @personality {
  %got = invoke i32 @compute() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 0
done:
  %v = add i32 %got, 1
  ret i32 %v
}

; CHECK-LABEL: @before_a_catchswitch(
; CHECK: catchswitch
; CHECK: %v = add
define void @before_a_catchswitch() personality ptr @personality {
entry:
  invoke void @unknown() to label %second unwind label %dispatch
second:
  invoke void @unknown() to label %done unwind label %dispatch
dispatch:
  %which = phi i32 [ 1, %entry ], [ 2, %second ]
  %switch = catchswitch within none [label %one, label %two] unwind to caller
one:
  %pad = catchpad within %switch []
  %v = add i32 %which, 1
  call void @use(i32 %v) [ "funclet"(token %pad) ]
  catchret from %pad to label %join
two:
  %other = catchpad within %switch []
  catchret from %other to label %join
join:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

declare i32 @personality(...)
declare void @unknown()
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
