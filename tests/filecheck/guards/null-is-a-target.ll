; Where null is an address, a pointer that is null or @target need not be @target.
; RUN: jettison opt --passes=resolve -S %s | FileCheck %s

@target = global i32 0
@fixed = constant ptr @target
@route = internal global ptr @target

; CHECK-LABEL: @stored_null(
; CHECK: store i32 1, ptr %at
define void @stored_null() null_pointer_is_valid {
  %at = load ptr, ptr @route
  store i32 1, ptr %at
  store ptr null, ptr @route
  ret void
}

; CHECK-LABEL: @zeroed_memory(
; CHECK: store i32 1, ptr %at
define void @zeroed_memory() null_pointer_is_valid {
  %new = call ptr @calloc(i64 1, i64 8)
  %at = load ptr, ptr %new
  store i32 1, ptr %at
  store ptr @target, ptr %new
  ret void
}

declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0, 1) memory(inaccessiblemem: readwrite)
