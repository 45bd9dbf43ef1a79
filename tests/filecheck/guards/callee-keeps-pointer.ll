; A local that a callee only looks at stays private. One that it keeps or returns does not.
; RUN: jettison opt -S %s | FileCheck %s

@slot = global ptr null
@bits = global i64 0

define internal void @look(ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}

; CHECK-LABEL: @only_read(
; CHECK: ret i32 1
define i32 @only_read() {
  %a = alloca i32
  call void @look(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal ptr @give_back(ptr %p) {
  ret ptr %p
}

; CHECK-LABEL: @returned(
; CHECK: ret i32 %v{{$}}
define i32 @returned() {
  %a = alloca i32
  %same = call ptr @give_back(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %same
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @keep(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}

; CHECK-LABEL: @stored(
; CHECK: ret i32 %v{{$}}
define i32 @stored() {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @keep_as_integer(ptr %p) {
  %number = ptrtoint ptr %p to i64
  store i64 %number, ptr @bits
  ret void
}

; CHECK-LABEL: @cast(
; CHECK: ret i32 %v{{$}}
define i32 @cast() {
  %a = alloca i32
  call void @keep_as_integer(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @keep_outside(ptr %p) {
  call void @take(ptr %p)
  ret void
}

; CHECK-LABEL: @handed_out(
; CHECK: ret i32 %v{{$}}
define i32 @handed_out() {
  %a = alloca i32
  call void @keep_outside(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @keep_result(ptr %p) {
  %number = call i64 @as_integer(ptr %p)
  store i64 %number, ptr @bits
  ret void
}

; CHECK-LABEL: @in_an_integer_result(
; CHECK: ret i32 %v{{$}}
define i32 @in_an_integer_result() {
  %a = alloca i32
  call void @keep_result(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal i64 @to_integer(ptr captures(ret: address, provenance) %p) {
  %number = ptrtoint ptr %p to i64
  ret i64 %number
}

define internal void @keep_own_result(ptr %p) {
  %number = call i64 @to_integer(ptr %p)
  store i64 %number, ptr @bits
  ret void
}

; CHECK-LABEL: @in_the_integer_result_of_a_body(
; CHECK: ret i32 %v{{$}}
define i32 @in_the_integer_result_of_a_body() {
  %a = alloca i32
  call void @keep_own_result(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @pass_on(ptr %p) {
  call void @keep(ptr %p)
  ret void
}

; CHECK-LABEL: @stored_further_down(
; CHECK: ret i32 %v{{$}}
define i32 @stored_further_down() {
  %a = alloca i32
  call void @pass_on(ptr %a)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @keep_and_throw(ptr %p, i1 %c) {
  br i1 %c, label %fail, label %done
fail:
  store ptr %p, ptr @slot
  call void @throw()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @kept_before_a_throw(
; CHECK: ret i32 %v{{$}}
define i32 @kept_before_a_throw(i1 %c) personality ptr @personality {
  %a = alloca i32
  invoke void @keep_and_throw(ptr %a, i1 %c) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
done:
  ret i32 0
}

; CHECK-LABEL: @read_after_a_throw(
; CHECK: store i32 1
define void @read_after_a_throw(i1 %c) {
  %new = call ptr @malloc(i64 4)
  store i32 1, ptr %new
  call void @keep_and_throw(ptr %new, i1 %c)
  call void @free(ptr %new)
  ret void
}

define internal void @catch_it(ptr %p, i1 %c) personality ptr @personality {
  invoke void @keep_and_throw(ptr %p, i1 %c) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

; CHECK-LABEL: @kept_before_a_throw_that_is_caught(
; CHECK: ret i32 %v{{$}}
define i32 @kept_before_a_throw_that_is_caught(i1 %c) {
  %a = alloca i32
  call void @catch_it(ptr %a, i1 %c)
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  ret i32 %v
}

declare void @unknown()
declare void @take(ptr)
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @throw() noreturn
declare i64 @as_integer(ptr captures(ret: address, provenance)) nounwind willreturn nocallback memory(none)
declare i32 @personality(...)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
