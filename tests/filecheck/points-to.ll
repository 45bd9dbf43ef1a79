; Points-to facts fire, each has a twin where it must not, and the option turns them all off.
; RUN: jettison opt --options='verify;check-points-to' -S %s | FileCheck %s
; RUN: jettison opt --options=no-points-to -S %s | FileCheck %s --check-prefix=OFF
; RUN: jettison opt --options=dump-constraints -S %s -o %t 2>&1 | FileCheck %s --check-prefix=DUMP

; DUMP: ; points-to constraints
; DUMP: [[ROUTE:v[0-9]+]] <- &@route
; DUMP: [[[ROUTE]]; 8] <- v{{[0-9]+}}

@level = global i32 0
@route = internal global ptr null
@mine = internal thread_local global i32 0
@route_to_mine = internal global ptr null
@promised = internal global i32 0
@route_to_promised = internal global ptr null
@quiet = internal global i32 7
@cleared = internal global i32 7
@shown = internal global i32 7
@window = global ptr @shown

define void @attach() {
  store ptr @level, ptr @route
  %mine = call ptr @llvm.threadlocal.address(ptr @mine)
  store ptr %mine, ptr @route_to_mine
  call void @clear(ptr @cleared)
  call void @restricted(ptr @promised)
  ret void
}

define internal void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @sole_target(
; CHECK: store i32 1, ptr @level
; OFF-LABEL: @sole_target(
; OFF: store i32 1, ptr %p
define void @sole_target() {
  %p = load ptr, ptr @route
  store i32 1, ptr %p
  ret void
}

; It may be another thread's instance.
; CHECK-LABEL: @thread_local_target(
; CHECK: store i32 1, ptr %p
define void @thread_local_target() {
  %p = load ptr, ptr @route_to_mine
  store i32 1, ptr %p
  ret void
}

; Naming the global here would break the promise that @restricted makes.
; CHECK-LABEL: @restricted_target(
; CHECK: store i32 1, ptr %p
define internal void @restricted_target() {
  %p = load ptr, ptr @route_to_promised
  store i32 1, ptr %p
  ret void
}

define internal void @restricted(ptr noalias %p) {
  store ptr %p, ptr @route_to_promised
  call void @restricted_target()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @never_written(
; CHECK-NEXT: ret i32 7
; OFF-LABEL: @never_written(
; OFF-NEXT: load
define i32 @never_written() {
  %v = load i32, ptr @quiet
  ret i32 %v
}

; CHECK-LABEL: @written_by_callee(
; CHECK-NEXT: load
define i32 @written_by_callee() {
  %v = load i32, ptr @cleared
  ret i32 %v
}

; CHECK-LABEL: @escapes_in_initializer(
; CHECK-NEXT: load
define i32 @escapes_in_initializer() {
  %v = load i32, ptr @shown
  ret i32 %v
}
