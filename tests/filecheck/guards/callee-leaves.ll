; What a callee writes just before it throws matters only where the exception is caught. A store
; before a call that may not come back is not dead.
; RUN: jettison opt -S %s | FileCheck %s

@state = global i32 0

define internal void @write_and_throw(i1 %c) {
  br i1 %c, label %fail, label %done
fail:
  store i32 2, ptr @state
  call void @may_throw()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @not_caught(
; CHECK: ret i32 1
define i32 @not_caught(i1 %c) {
  store i32 1, ptr @state
  call void @write_and_throw(i1 %c)
  %v = load i32, ptr @state
  ret i32 %v
}

; CHECK-LABEL: @caught(
; CHECK: ret i32 %v{{$}}
define i32 @caught(i1 %c) personality ptr @personality {
  store i32 1, ptr @state
  invoke void @write_and_throw(i1 %c) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %v = load i32, ptr @state
  ret i32 %v
done:
  ret i32 0
}

define internal void @catch_it(i1 %c) personality ptr @personality {
  invoke void @write_and_throw(i1 %c) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

; CHECK-LABEL: @caught_further_down(
; CHECK: ret i32 %v{{$}}
define i32 @caught_further_down(i1 %c) {
  store i32 1, ptr @state
  call void @catch_it(i1 %c)
  %v = load i32, ptr @state
  ret i32 %v
}

define internal void @nothing() {
  ret void
}

; CHECK-LABEL: @returns_for_sure(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
define void @returns_for_sure() {
  store i32 1, ptr @state
  call void @nothing()
  store i32 2, ptr @state
  ret void
}

define internal void @rethrow() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  ret void
}

; CHECK-LABEL: @resumes(
; CHECK: store i32 1
define void @resumes() {
  store i32 1, ptr @state
  call void @rethrow()
  store i32 2, ptr @state
  ret void
}

define internal void @call_thrower() {
  call void @may_throw()
  ret void
}

; CHECK-LABEL: @throws(
; CHECK: store i32 1
define void @throws() {
  store i32 1, ptr @state
  call void @call_thrower()
  store i32 2, ptr @state
  ret void
}

define internal void @pass_on() {
  call void @call_thrower()
  ret void
}

; CHECK-LABEL: @throws_further_down(
; CHECK: store i32 1
define void @throws_further_down() {
  store i32 1, ptr @state
  call void @pass_on()
  store i32 2, ptr @state
  ret void
}

define internal void @poke(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @stops_at_a_volatile_store(
; CHECK: store i32 1
define void @stops_at_a_volatile_store(ptr noalias %p) {
  store i32 1, ptr @state
  call void @poke(ptr %p)
  store i32 2, ptr @state
  ret void
}

define internal void @recur(i1 %c) {
  br i1 %c, label %then, label %join
then:
  call void @recur(i1 %c)
  br label %join
join:
  ret void
}

; CHECK-LABEL: @recurs_for_ever(
; CHECK: store i32 1
define void @recurs_for_ever(i1 %c) {
  store i32 1, ptr @state
  call void @recur(i1 %c)
  store i32 2, ptr @state
  ret void
}

define internal void @copy(ptr byval(i32) %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}

define internal void @pass_copy(ptr %p) {
  call void @copy(ptr byval(i32) %p)
  ret void
}

; CHECK-LABEL: @copies_it_further_down(
; CHECK: store i32 1
define void @copies_it_further_down() {
  store i32 1, ptr @state
  call void @pass_copy(ptr @state)
  store i32 2, ptr @state
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(none)
declare i32 @personality(...)
