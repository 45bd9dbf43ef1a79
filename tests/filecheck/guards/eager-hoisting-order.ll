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

declare i32 @personality(...)
