; A store may change the type of memory, so tags neither make it redundant nor let it change places.
; RUN: jettison opt --passes=forward,promote,sink,dead-stores -S %s | FileCheck %s

; CHECK-LABEL: @stored_twice(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @stored_twice(ptr %p, i32 %x) {
  store i32 %x, ptr %p, !tbaa !0
  call void @use(i32 %x)
  store i32 %x, ptr %p, !tbaa !0
  ret void
}

; CHECK-LABEL: @stored_back_as_bytes(
; CHECK: store
define void @stored_back_as_bytes(ptr %p) {
  %v = load i32, ptr %p, !tbaa !1
  store i32 %v, ptr %p, !tbaa !1
  ret void
}

; CHECK-LABEL: @stored_back_as_a_part_of_others(
; CHECK: store i32 %v
define void @stored_back_as_a_part_of_others(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !tbaa !0
  store i32 %v, ptr %p, !tbaa !0
  store i32 1, ptr %q, !tbaa !2
  ret void
}

; CHECK-LABEL: @stored_back_without_a_tag(
; CHECK: store i32 %v
define void @stored_back_without_a_tag(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

; CHECK-LABEL: @not_moved_past_a_store(
; CHECK: store i32 1
; CHECK-NEXT: store i32 2
define void @not_moved_past_a_store(ptr %p, ptr %q, i1 %c) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  br i1 %c, label %exit, label %stay
stay:
  store i32 3, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @not_moved_past_a_store_of_another_type(
; CHECK: store i32 1
; CHECK-NEXT: store float
define void @not_moved_past_a_store_of_another_type(ptr %p, ptr %q, i1 %c) {
  store i32 1, ptr %p, !tbaa !0
  store float 2.0, ptr %q, !tbaa !3
  br i1 %c, label %exit, label %stay
stay:
  store i32 3, ptr %p, !tbaa !0
  br label %exit
exit:
  ret void
}

define internal i32 @read(ptr %p, i64 %k) nounwind willreturn memory(argmem: read) {
  %at = getelementptr i32, ptr %p, i64 %k
  %v = load i32, ptr %at, !tbaa !0
  ret i32 %v
}

; CHECK-LABEL: @call_not_sunk_past_a_store(
; CHECK: call i32 @read
; CHECK: store float
define i32 @call_not_sunk_past_a_store(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @read(ptr %p, i64 %i)
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store float 1.0, ptr %at, !tbaa !3
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @write_backs_keep_their_order(
; CHECK: br i1 %more
; CHECK: store i32
; CHECK-NEXT: store float
define void @write_backs_keep_their_order(float %f, ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  store float %f, ptr %q, !tbaa !3
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cell_of_two_types(
; CHECK: br i1 %more
; CHECK: store i32 %{{.*}}, ptr %p, align 4{{$}}
define void @cell_of_two_types(float %f, ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  br i1 %c, label %then, label %join
then:
  store float %f, ptr %p, !tbaa !3
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cell_in_and_out_of_a_scope(
; CHECK: br i1 %more
; CHECK: store i32 %{{.*}}, ptr %p, align 4{{$}}
define void @cell_in_and_out_of_a_scope(ptr %p, i1 %c, i32 %x, i64 %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !alias.scope !4
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @later_store_is_repeated(
; CHECK: br i1 %more
; CHECK: store i32
; CHECK-NEXT: store float
define void @later_store_is_repeated(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store float 1.0, ptr %at, !tbaa !3
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @later_store_is_conditional(
; CHECK: store i32
; CHECK: br i1 %more
define void @later_store_is_conditional(ptr %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join2 ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  br i1 %c, label %then, label %join
then:
  store float 1.0, ptr %q, !tbaa !3
  br label %join
join:
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then2, label %join2
then2:
  store float 2.0, ptr %at, !tbaa !3
  br label %join2
join2:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @own_store_is_conditional(
; CHECK: store i32
; CHECK: br i1 %more
define void @own_store_is_conditional(ptr %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %low = trunc i64 %i to i32
  br i1 %c, label %then, label %join
then:
  store i32 %low, ptr %p, !tbaa !0
  br label %join
join:
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store float 1.0, ptr %at, !tbaa !3
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @later_write_is_a_call(
; CHECK: store i32
; CHECK: br i1 %more
define void @later_write_is_a_call(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  call void @fill(ptr %at), !tbaa !3
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @later_store_is_in_an_inner_loop(
; CHECK: store i32
; CHECK: loop:
define void @later_store_is_in_an_inner_loop(ptr %p, ptr %q, i1 %c, i32 %x, i64 %n) {
  br label %outer
outer:
  store i32 %x, ptr %p, !tbaa !0
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %stay ]
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store float 1.0, ptr %at, !tbaa !3
  br i1 %c, label %done, label %stay
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %outer
done:
  ret void
}

; CHECK-LABEL: @later_store_is_overwritten(
; CHECK: store float
; CHECK-NOT: store float
; CHECK: ret void
define void @later_store_is_overwritten(ptr %p, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !0
  %at = getelementptr inbounds i32, ptr %p, i64 %k
  %there = getelementptr inbounds i32, ptr %at, i64 %i
  store float 1.0, ptr %there, !tbaa !3
  %some = and i64 %i, 3
  %rest = getelementptr inbounds i8, ptr %p, i64 4
  %other = getelementptr inbounds i32, ptr %rest, i64 %some
  store i32 2, ptr %other, !tbaa !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stored_back_as_bytes_that_no_type_is_made_of(
; CHECK: store
define void @stored_back_as_bytes_that_no_type_is_made_of(ptr %p) {
  %v = load i32, ptr %p, !tbaa !5
  store i32 %v, ptr %p, !tbaa !5
  ret void
}

; CHECK-LABEL: @stored_again_as_another_type(
; CHECK: @use
; CHECK-NEXT: store
define void @stored_again_as_another_type(ptr %p, i32 %x) {
  store i32 %x, ptr %p, !tbaa !0
  call void @use(i32 %x)
  store i32 %x, ptr %p, !tbaa !3
  ret void
}

; Only the last of the inner loop's stores could be repeated after a write-back.
; CHECK-LABEL: @inner_loop_retypes_on_an_earlier_lap(
; CHECK: {{^}}loop:
; CHECK: store i32 %x
; CHECK: {{^}}inner:
define void @inner_loop_retypes_on_an_earlier_lap(ptr %p, ptr %a, i32 %x, i32 %y, i64 %n, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i32 %x, ptr %p, !tbaa !0
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %ahead, %stay ]
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store float 1.0, ptr %at, !tbaa !3
  %last = icmp eq i64 %j, %k
  br i1 %last, label %exit, label %stay, !prof !15
stay:
  %ahead = add nuw nsw i64 %j, 1
  %again = icmp ult i64 %ahead, %m
  br i1 %again, label %inner, label %latch
latch:
  store i32 %y, ptr %p, !tbaa !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @fill(ptr captures(none)) nounwind willreturn nosync nocallback memory(argmem: write)

!0 = !{!6, !6, i64 0}
!1 = !{!7, !7, i64 0}
!2 = !{!8, !6, i64 0}
!3 = !{!9, !9, i64 0}
!4 = !{!10}
!5 = !{!11, !11, i64 0}
!6 = !{!"int", !7}
!7 = !{!"char", !12}
!8 = !{!"pair", !6, i64 0, !6, i64 4}
!9 = !{!"float", !7}
!10 = distinct !{!10, !13}
!11 = !{!"byte", !14}
!12 = !{!"types"}
!13 = distinct !{!13}
!14 = !{!"other types"}
!15 = !{!"branch_weights", i32 1, i32 1000}
