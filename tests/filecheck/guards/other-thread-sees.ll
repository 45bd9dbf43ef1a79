; Nothing moves or dies across what may let another thread read or write.
; RUN: jettison opt -S %s | FileCheck %s

@shared = global i32 0
declare void @only_writes() nounwind willreturn memory(write)

; CHECK-LABEL: @no_acquire(
; CHECK: load i32, ptr @shared
; CHECK: loop:
define void @no_acquire(ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %flag = load atomic i32, ptr %q monotonic, align 4
  %v = load i32, ptr @shared
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @acquire(
; CHECK: loop:
; CHECK: load i32, ptr @shared
define void @acquire(ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %flag = load atomic i32, ptr %q acquire, align 4
  %v = load i32, ptr @shared
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @no_release(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
define void @no_release(ptr noalias %q) {
  store i32 1, ptr @shared
  store atomic i32 0, ptr %q monotonic, align 4
  store i32 2, ptr @shared
  ret void
}

; CHECK-LABEL: @release(
; CHECK: store i32 1
define void @release(ptr noalias %q) {
  store i32 1, ptr @shared
  store atomic i32 0, ptr %q release, align 4
  store i32 2, ptr @shared
  ret void
}

; CHECK-LABEL: @callee_that_only_writes_may_release(
; CHECK: store i32 1
define void @callee_that_only_writes_may_release() {
  store i32 1, ptr @shared
  call void @only_writes()
  store i32 2, ptr @shared
  ret void
}

; LLVM infers this attribute even for a lock.
define linkonce_odr void @lock(ptr %p) memory(argmem: readwrite) {
  %old = atomicrmw xchg ptr %p, i32 1 acquire
  ret void
}

; CHECK-LABEL: @inferred_attribute(
; CHECK: ret i32 %v{{$}}
define i32 @inferred_attribute(ptr noalias %q) {
  store i32 1, ptr @shared
  call void @lock(ptr %q)
  %v = load i32, ptr @shared
  ret i32 %v
}

define internal void @calls_lock(ptr %p) {
  call void @lock(ptr %p)
  ret void
}

; CHECK-LABEL: @inferred_attribute_further_down(
; CHECK: ret i32 %v{{$}}
define i32 @inferred_attribute_further_down(ptr noalias %q) {
  store i32 1, ptr @shared
  call void @calls_lock(ptr %q)
  %v = load i32, ptr @shared
  ret i32 %v
}

; CHECK-LABEL: @volatile_store_of_the_same_value(
; CHECK: store volatile
define void @volatile_store_of_the_same_value(ptr %p) {
  store i32 1, ptr %p
  store volatile i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @volatile_fill(
; CHECK: ret i32 %v{{$}}
define i32 @volatile_fill(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 4, i1 true)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @volatile_copy(
; CHECK: ret i32 %v{{$}}
define i32 @volatile_copy(ptr noalias %q, ptr %p) {
  store i32 1, ptr %q
  call void @llvm.memcpy(ptr %p, ptr %q, i64 4, i1 true)
  %v = load i32, ptr %p
  ret i32 %v
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
