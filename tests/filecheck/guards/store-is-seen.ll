; A store is dead, or moves to the early exits, only if no path lets anything see it.
; RUN: jettison opt --passes=dead-stores -S %s | FileCheck %s

; CHECK-LABEL: @freed(
; CHECK-NOT: store
; CHECK: ret void
define void @freed(ptr %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

; What is freed may be null, or another object.
; CHECK-LABEL: @freed_at_an_offset(
; CHECK: store i32 1
define void @freed_at_an_offset(ptr %p) {
  store i32 1, ptr %p
  %at = getelementptr i8, ptr %p, i64 8
  call void @free(ptr %at)
  ret void
}

; CHECK-LABEL: @freed_at_an_index(
; CHECK: store i32 1
define void @freed_at_an_index(ptr %p, i64 %k) {
  store i32 1, ptr %p
  %at = getelementptr i8, ptr %p, i64 %k
  call void @free(ptr %at)
  ret void
}

; CHECK-LABEL: @freed_null(
; CHECK: store i32 1
define void @freed_null(ptr %p) null_pointer_is_valid {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

; CHECK-LABEL: @returned(
; CHECK: store i32 1
define ptr @returned() {
  %new = call ptr @malloc(i64 4)
  store i32 1, ptr %new
  ret ptr %new
}

; CHECK-LABEL: @escaped_before_an_exit(
; CHECK: store i32 1
define void @escaped_before_an_exit() {
  %a = alloca i32
  call void @take(ptr %a)
  store i32 1, ptr %a
  call void @may_exit()
  store i32 2, ptr %a
  ret void
}

; CHECK-LABEL: @dead_on_unwind(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
define void @dead_on_unwind(ptr noalias dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @may_throw()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @not_dead_on_longjmp(
; CHECK: store i32 1
define void @not_dead_on_longjmp(ptr noalias dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @may_exit()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @early_exit(
; CHECK-NEXT: br i1 %c
define void @early_exit(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %exit, label %stay
stay:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @early_exit_and_a_throw(
; CHECK-NEXT: store i32 1
define void @early_exit_and_a_throw(ptr %p, i1 %c) {
  store i32 1, ptr %p
  call void @may_throw()
  br i1 %c, label %exit, label %stay
stay:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @early_exit_and_a_join(
; CHECK-NEXT: store i32 1
define void @early_exit_and_a_join(ptr %p, i1 %c, i1 %d, i1 %e) {
  store i32 1, ptr %p
  br i1 %c, label %exit, label %stay
stay:
  br i1 %d, label %left, label %right
left:
  br i1 %e, label %join, label %exit
right:
  br i1 %e, label %exit, label %join
join:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @fill_overwritten(
; CHECK-NOT: store i32 0
; CHECK: store i32 %x
define void @fill_overwritten(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @volatile_fill(
; CHECK: store volatile
define void @volatile_fill(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store volatile i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @scalable_fill(
; CHECK: store <vscale
define void @scalable_fill(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store <vscale x 4 x i32> zeroinitializer, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @fill_read_on_its_next_lap(
; CHECK: store i32 0
define void @fill_read_on_its_next_lap(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %before = getelementptr inbounds i8, ptr %at, i64 -4
  %v = load i32, ptr %before
  call void @use(i32 %v)
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @fill_read_outside_its_scope(
; CHECK: store i32 0
define void @fill_read_outside_its_scope(ptr %p, ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !noalias !0
  call void @use(i32 %v)
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @second_loop_on_one_path(
; CHECK: store i32 0
define void @second_loop_on_one_path(ptr %a, i1 %c, i32 %x, i64 %n) {
  br i1 %c, label %fill, label %other
fill:
  br label %loop
loop:
  %i = phi i64 [ 0, %fill ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
other:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %other ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @second_loop_goes_on_while_the_first_stops(
; CHECK: store i32 0
define void @second_loop_goes_on_while_the_first_stops(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %more = icmp ult i64 %i, %n
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %stop = icmp ult i64 %i2, %n
  br i1 %stop, label %done, label %loop2
done:
  ret void
}

; CHECK-LABEL: @atomic_fill(
; CHECK: store atomic
define void @atomic_fill(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store atomic i32 0, ptr %at monotonic, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %again = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @second_loop_takes_longer_steps(
; CHECK: store i32 0
define void @second_loop_takes_longer_steps(ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %loop ]
  %ahead = add nuw i64 %j, 1
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %exit ], [ %next2, %loop2 ]
  %j2 = phi i64 [ 0, %exit ], [ %ahead2, %loop2 ]
  %ahead2 = add nuw i64 %j2, 2
  %again = getelementptr inbounds i32, ptr %a, i64 %j2
  store i32 %x, ptr %again
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  ret void
}

; CHECK-LABEL: @not_dead_on_unwind(
; CHECK: store i32 1
define void @not_dead_on_unwind(ptr noalias %p) {
  store i32 1, ptr %p
  call void @may_throw()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @way_round_a_join(
; CHECK-NEXT: store i32 1
define void @way_round_a_join(ptr %p, i1 %c, i1 %d, i1 %e, i32 %x) {
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %inner, label %exit
right:
  br i1 %e, label %inner, label %exit
inner:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %join
then:
  store i32 2, ptr %p
  br label %join
join:
  br label %exit
exit:
  ret void
}

declare void @take(ptr)
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(none)
declare void @may_exit() nounwind nosync memory(inaccessiblemem: readwrite)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
