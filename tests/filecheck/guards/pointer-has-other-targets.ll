; A loaded pointer is replaced by its one target, unless it could hold something else.
; RUN: jettison opt --passes=resolve -S %s | FileCheck %s

declare noalias ptr @duplicate() nounwind willreturn memory(inaccessiblemem: readwrite)
@target = global i32 0
@fixed = constant ptr @target
@replaceable = weak constant ptr @target
@preset = internal externally_initialized global ptr null
@pool = internal global i32 0
@from_pool = internal global ptr null

; CHECK-LABEL: @one_target(
; CHECK: store i32 1, ptr @target
define void @one_target() {
  %at = load ptr, ptr @fixed
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @initializer_may_be_replaced(
; CHECK: store i32 1, ptr %at
define void @initializer_may_be_replaced() {
  %at = load ptr, ptr @replaceable
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @initialized_outside(
; CHECK: store i32 1, ptr %at
define void @initialized_outside() {
  %at = load ptr, ptr @preset
  store i32 1, ptr %at
  store ptr @target, ptr @preset
  ret void
}

; CHECK-LABEL: @filled_by_its_allocator(
; CHECK: store i32 1, ptr %at
define void @filled_by_its_allocator() {
  %new = call ptr @duplicate()
  %at = load ptr, ptr %new
  store i32 1, ptr %at
  store ptr @target, ptr %new
  ret void
}

define internal ptr @allocate() {
  ret ptr @pool
}

; Naming the pool would break the promise of the noalias result.
; CHECK-LABEL: @fresh_result(
; CHECK: store i32 1, ptr %at
define void @fresh_result() {
  %new = call noalias ptr @allocate()
  store ptr %new, ptr @from_pool
  %at = load ptr, ptr @from_pool
  store i32 1, ptr %at
  ret void
}

@route = internal global ptr @mine
@mine = internal global i32 0

; CHECK-LABEL: @may_come_from_outside(
; CHECK: store i32 1, ptr %at
define void @may_come_from_outside(ptr %p) {
  %at = load ptr, ptr @route
  store i32 1, ptr %at
  store ptr %p, ptr @route
  ret void
}
