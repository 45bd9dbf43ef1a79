; Promotion loads, stores and compares nothing that the loop gave it no right to.
; RUN: jettison opt --passes=promote -S %s | FileCheck %s

; CHECK-LABEL: @promoted(
; CHECK: load
; CHECK: loop:
; CHECK: br i1 %more
; CHECK: store
define void @promoted(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @exit_before_the_load(
; CHECK: loop:
; CHECK: load
define void @exit_before_the_load(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  br i1 %c, label %exit, label %stay
stay:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_throw_in_between(
; CHECK: store
; CHECK-NEXT: call void @may_throw
define void @may_throw_in_between(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  call void @may_throw()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @invoke_may_not_return(
; CHECK: store
; CHECK-NEXT: invoke
define void @invoke_may_not_return(ptr %p, i64 %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %done ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  invoke void @may_stop() to label %done unwind label %pad
done:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
}

declare void @may_stop() memory(none)

; CHECK-LABEL: @escaped_local_before_an_exit(
; CHECK: store
; CHECK-NEXT: call void @may_exit
define void @escaped_local_before_an_exit(i64 %n) {
entry:
  %p = alloca i32
  call void @take(ptr %p)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  call void @may_exit()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @take(ptr %p)
  ret void
}

; CHECK-LABEL: @sanitizer_wants_no_new_load(
; CHECK: loop:
; CHECK: load
define void @sanitizer_wants_no_new_load(ptr %p, i1 %c, i32 %x, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  store i32 %x, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @pointer_and_integer(
; CHECK: store ptr
; CHECK: store i64
; CHECK: br i1 %more
define void @pointer_and_integer(ptr %p, ptr %q, i1 %c, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  store ptr %q, ptr %p
  br i1 %c, label %then, label %join
then:
  store i64 %k, ptr %p
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @one_pointer_may_be_poison(
; CHECK: br i1 %more
; CHECK-NOT: ptr %back
; CHECK: ret void
define void @one_pointer_may_be_poison(ptr %p, i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  %far = getelementptr inbounds i8, ptr %p, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -100
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %back
  br label %join
join:
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @index_keeps_its_extension(
; CHECK: zext i8 %byte
; CHECK: loop:
define void @index_keeps_its_extension(i8 %byte, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %byte to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %index
  %low = trunc i64 %i to i32
  store i32 %low, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @index_is_out_of_scope(
; CHECK: store i32 %y
define void @index_is_out_of_scope(ptr %p, ptr %q, i1 %c, i32 %x, i32 %y, i64 %n, i64 %k, i64 %m) {
  br i1 %c, label %then, label %join
then:
  %early = mul i64 %k, %m
  %first = getelementptr inbounds i32, ptr %p, i64 %early
  store i32 0, ptr %first
  br label %join
join:
  br label %loop
loop:
  %i = phi i64 [ 0, %join ], [ %next, %loop ]
  %fixed = getelementptr inbounds i32, ptr %q, i64 %k
  store i32 %x, ptr %fixed
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %late = mul i64 %k, %m
  %at = getelementptr inbounds i32, ptr %p, i64 %late
  store i32 %y, ptr %at
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @parts_are_frozen(
; CHECK: freeze i8 %byte
define void @parts_are_frozen(i8 %byte, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p
  store i8 %byte, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A sum that is back where it started need not be written, so a comparison takes the place of a
; flag.
; CHECK-LABEL: @sum_is_compared(
; CHECK: freeze i32 %start
; CHECK: br i1 %more
; CHECK: icmp ne
; CHECK-NEXT: freeze i1
define void @sum_is_compared(ptr %p, i1 %c, i32 %x, i64 %n) {
entry:
  %start = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i32 %sum, %x
  store i32 %new, ptr %p
  br label %join
join:
  %later = phi i32 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @vector_sum_is_not(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @vector_sum_is_not(ptr dereferenceable(8) %p, <2 x i32> %step, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %old = load <2 x i32>, ptr %p
  %new = add <2 x i32> %old, %step
  store <2 x i32> %new, ptr %p
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sum_starts_elsewhere(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @sum_starts_elsewhere(ptr %p, ptr %q, i1 %c, i32 %x, i64 %n) {
entry:
  %start = load i32, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i32 %sum, %x
  store i32 %new, ptr %p
  br label %join
join:
  %later = phi i32 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sum_starts_from_an_outdated_load(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @sum_starts_from_an_outdated_load(ptr %p, ptr %q, i1 %c, i32 %x, i64 %n) {
entry:
  %start = load i32, ptr %p
  store i32 0, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i32 %sum, %x
  store i32 %new, ptr %p
  br label %join
join:
  %later = phi i32 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sum_starts_from_a_volatile_load(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @sum_starts_from_a_volatile_load(ptr %p, i1 %c, i32 %x, i64 %n) {
entry:
  %start = load volatile i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i32 %sum, %x
  store i32 %new, ptr %p
  br label %join
join:
  %later = phi i32 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sum_may_start_as_poison(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @sum_may_start_as_poison(ptr %p, i1 %c, i32 %x, i64 %n) {
entry:
  %start = load i32, ptr %p, !range !0
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i32 %sum, %x
  store i32 %new, ptr %p
  br label %join
join:
  %later = phi i32 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sum_starts_from_a_wider_load(
; CHECK: br i1 %more
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @sum_starts_from_a_wider_load(ptr %p, i1 %c, i64 %n) {
entry:
  %start = load i64, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i64 [ %start, %entry ], [ %later, %join ]
  br i1 %c, label %then, label %join
then:
  %new = add i64 %sum, 1
  %low = trunc i64 %new to i32
  store i32 %low, ptr %p
  br label %join
join:
  %later = phi i64 [ %sum, %loop ], [ %new, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @allocation_may_have_failed(
; CHECK: invoke
; CHECK: load
define void @allocation_may_have_failed(i32 %x, i64 %n) personality ptr @personality {
entry:
  %p = call ptr @malloc(i64 4)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  invoke void @may_stop() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %w = load i32, ptr %p
  call void @use(i32 %w)
  br label %latch
done:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %latch
latch:
  store i32 %x, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @take(ptr)
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(none)
declare void @may_exit() nounwind nosync memory(inaccessiblemem: readwrite)
declare i32 @personality(...)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)

!0 = !{i32 0, i32 10}
