; `noalias` says nothing of an object that is never accessed, so another pointer may free it.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s
declare void @free(ptr)
declare void @use(i32) memory(inaccessiblemem: readwrite) nofree nosync nounwind

; CHECK-LABEL: @nothing_is_freed(
; CHECK: load i32
; CHECK: loop:
define void @nothing_is_freed(ptr noalias dereferenceable(4) %p) {
  br label %loop
loop:
  call void @use(i32 0)
  %v = load i32, ptr %p, align 1
  call void @use(i32 %v)
  br label %loop
}

; CHECK-LABEL: @freed_through_a_loaded_pointer(
; CHECK: loop:
; CHECK: load i32
define void @freed_through_a_loaded_pointer(ptr noalias readonly dereferenceable(4) %p, ptr %slot) {
  %other = load ptr, ptr %slot
  call void @free(ptr %other)
  br label %loop
loop:
  call void @use(i32 0)
  %v = load i32, ptr %p, align 1
  call void @use(i32 %v)
  br label %loop
}

; CHECK-LABEL: @freed_through_another_noalias(
; CHECK: loop:
; CHECK: load i32
define void @freed_through_another_noalias(ptr noalias dereferenceable(4) %p, ptr noalias %other) {
  call void @free(ptr %other)
  br label %loop
loop:
  call void @use(i32 0)
  %v = load i32, ptr %p, align 1
  call void @use(i32 %v)
  br label %loop
}
