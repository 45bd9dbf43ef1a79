; A value stays known across a call whose body writes elsewhere. Each other callee may change it.
; RUN: jettison opt -S %s | FileCheck %s

@one = global i32 0
@other = global i32 0
@other_name = weak alias i32, ptr @one
@slot = global ptr null
declare void @unsynchronized() nosync memory(readwrite, errnomem: none)
declare void @release(ptr allocptr captures(none), ptr captures(none)) nounwind willreturn nosync allockind("free") memory(argmem: readwrite)
declare i32 @setjmp(ptr) returns_twice

define internal void @write_other() {
  store i32 2, ptr @other
  ret void
}

; CHECK-LABEL: @elsewhere(
; CHECK: ret i32 1
define i32 @elsewhere() {
  store i32 1, ptr @one
  call void @write_other()
  %v = load i32, ptr @one
  ret i32 %v
}

; CHECK-LABEL: @with_an_operand_bundle(
; CHECK: ret i32 %v{{$}}
define i32 @with_an_operand_bundle() {
  store i32 1, ptr @one
  call void @write_other() [ "unknown"() ]
  %v = load i32, ptr @one
  ret i32 %v
}

define internal void @unoptimized() noinline optnone {
  ret void
}

; CHECK-LABEL: @body_is_off_limits(
; CHECK: ret i32 %v{{$}}
define i32 @body_is_off_limits() {
  store i32 1, ptr @one
  call void @unoptimized()
  %v = load i32, ptr @one
  ret i32 %v
}

define internal void @write_both_types(ptr %p, i64 %k) {
  %at = getelementptr i32, ptr %p, i64 %k
  store i32 2, ptr %at, !tbaa !0
  store float 2.0, ptr %at, !tbaa !1
  ret void
}

; CHECK-LABEL: @as_either_type(
; CHECK: ret float %v{{$}}
define float @as_either_type(ptr %p, ptr %q, i64 %k) {
  store i32 1, ptr %q, !tbaa !0
  store float 1.0, ptr %p, !tbaa !1
  call void @write_both_types(ptr %p, i64 %k)
  %v = load float, ptr %p, !tbaa !1
  ret float %v
}

; CHECK-LABEL: @as_the_other_type(
; CHECK: ret i32 %v{{$}}
define i32 @as_the_other_type(ptr %p, i64 %k) {
  store i32 1, ptr %p, !tbaa !0
  call void @write_both_types(ptr %p, i64 %k)
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
}

define internal void @write_float(ptr %p) {
  store float 2.0, ptr %p, !tbaa !1
  ret void
}

; As between two accesses, types don't count where the addresses are known to overlap.
; CHECK-LABEL: @punned(
; CHECK: ret i32 %v{{$}}
define i32 @punned(ptr %p) {
  store i32 1, ptr %p, !tbaa !0
  call void @write_float(ptr %p)
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
}

define internal void @write_either(i1 %c) {
  %at = select i1 %c, ptr @one, ptr @other
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @second_of_two_globals(
; CHECK: ret i32 %v{{$}}
define i32 @second_of_two_globals(i1 %c) {
  store i32 1, ptr @other
  call void @write_either(i1 %c)
  %v = load i32, ptr @other
  ret i32 %v
}

define internal void @write_by_alias() {
  store i32 2, ptr @other_name
  ret void
}

; CHECK-LABEL: @by_an_alias(
; CHECK: ret i32 %v{{$}}
define i32 @by_an_alias() {
  store i32 1, ptr @one
  call void @write_by_alias()
  %v = load i32, ptr @one
  ret i32 %v
}

define internal void @write_null() null_pointer_is_valid {
  store i32 2, ptr null
  ret void
}

; CHECK-LABEL: @at_null(
; CHECK: ret i32 %v{{$}}
define i32 @at_null(ptr %p) null_pointer_is_valid {
  store i32 1, ptr %p
  call void @write_null()
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @write_far_null() {
  store i32 2, ptr addrspace(1) null
  ret void
}

; CHECK-LABEL: @at_null_in_another_space(
; CHECK: ret i32 %v{{$}}
define i32 @at_null_in_another_space(ptr %p) {
  store i32 1, ptr %p
  call void @write_far_null()
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @write_wrapped(ptr %p, i64 %k) {
  %half = lshr i64 %k, 1
  %rest = getelementptr i8, ptr %p, i64 4
  %at = getelementptr i32, ptr %rest, i64 %half
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @by_an_index_that_wraps(
; CHECK: ret i32 %v{{$}}
define i32 @by_an_index_that_wraps(ptr %p, i64 %k) {
  store i32 1, ptr %p
  call void @write_wrapped(ptr %p, i64 %k)
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @write_result(ptr %p) {
  %same = call ptr @identity(ptr %p)
  store i32 2, ptr %same
  ret void
}

; CHECK-LABEL: @through_a_result(
; CHECK: ret i32 %v{{$}}
define i32 @through_a_result() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @write_result(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @write_through_a_copy(ptr captures(none) %p) {
  %cell = alloca ptr
  store ptr %p, ptr %cell
  %same = load ptr, ptr %cell
  store i32 2, ptr %same
  ret void
}

; CHECK-LABEL: @through_a_copy_of_the_pointer(
; CHECK: ret i32 %v{{$}}
define i32 @through_a_copy_of_the_pointer() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @write_through_a_copy(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @pass_on(ptr %p) {
  call void @write_through_a_copy(ptr %p)
  ret void
}

; CHECK-LABEL: @through_a_copy_further_down(
; CHECK: ret i32 %v{{$}}
define i32 @through_a_copy_further_down() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @pass_on(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @call_math() {
  call void @set_errno()
  ret void
}

; CHECK-LABEL: @errno(
; CHECK: ret i32 %v{{$}}
define i32 @errno(ptr %p) {
  store i32 1, ptr %p
  call void @call_math()
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @call_outside() {
  call void @unsynchronized()
  ret void
}

; CHECK-LABEL: @by_outside_code(
; CHECK: ret i32 %v{{$}}
define i32 @by_outside_code() {
  store i32 1, ptr @one
  call void @call_outside()
  %v = load i32, ptr @one
  ret i32 %v
}

define internal void @call_fill(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

; CHECK-LABEL: @by_a_declared_callee(
; CHECK: ret i32 %v{{$}}
define i32 @by_a_declared_callee(ptr %p) {
  store i32 1, ptr %p
  call void @call_fill(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @call_release(ptr %p, ptr %q) {
  call void @release(ptr %p, ptr %q)
  ret void
}

; CHECK-LABEL: @beside_what_it_frees(
; CHECK: ret i32 %v{{$}}
define i32 @beside_what_it_frees(ptr noalias %p, ptr %q) {
  store i32 1, ptr %q, !tbaa !0
  call void @call_release(ptr %p, ptr %q)
  %v = load i32, ptr %q, !tbaa !0
  ret i32 %v
}

define internal void @next_argument(ptr %p) {
  %argument = va_arg ptr %p, i32
  ret void
}

; CHECK-LABEL: @argument_list(
; CHECK: ret i32 %v{{$}}
define i32 @argument_list(ptr %p) {
  store i32 1, ptr %p
  call void @next_argument(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @write_and_jump(ptr %p, ptr %q) {
  %again = call i32 @setjmp(ptr %q)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %jump, label %done
jump:
  store i32 2, ptr %p
  call void @throw()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @before_a_longjmp(
; CHECK: ret i32 %v{{$}}
define i32 @before_a_longjmp(ptr %q) {
  %a = alloca i32
  store i32 1, ptr %a
  call void @write_and_jump(ptr %a, ptr %q)
  %v = load i32, ptr %a
  ret i32 %v
}

define internal void @scratch(ptr dead_on_return %p) {
  ret void
}

; CHECK-LABEL: @as_scratch_space(
; CHECK: call
; CHECK-NEXT: store i32 1
define void @as_scratch_space(ptr %p) {
  store i32 1, ptr %p
  call void @scratch(ptr %p)
  store i32 1, ptr %p
  ret void
}

define internal void @write_late(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ %s1, %loop ]
  %s1 = phi ptr [ %p, %entry ], [ %s2, %loop ]
  %s2 = phi ptr [ %p, %entry ], [ %s3, %loop ]
  %s3 = phi ptr [ %p, %entry ], [ %s4, %loop ]
  %s4 = phi ptr [ %p, %entry ], [ %s5, %loop ]
  %s5 = phi ptr [ %p, %entry ], [ %s6, %loop ]
  %s6 = phi ptr [ %p, %entry ], [ %s7, %loop ]
  %s7 = phi ptr [ %p, %entry ], [ %s8, %loop ]
  %s8 = phi ptr [ %p, %entry ], [ %s9, %loop ]
  %s9 = phi ptr [ %p, %entry ], [ %s10, %loop ]
  %s10 = phi ptr [ %p, %entry ], [ %q, %loop ]
  store i32 2, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @after_many_laps(
; CHECK: ret i32 %v{{$}}
define i32 @after_many_laps(ptr noalias %p, ptr %q, i64 %n) {
  store i32 1, ptr %q
  call void @write_late(ptr %p, ptr %q, i64 %n)
  %v = load i32, ptr %q
  ret i32 %v
}

define internal void @write_33rd(i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, ptr %p) {
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @by_a_late_parameter(
; CHECK: ret i32 %v{{$}}
define i32 @by_a_late_parameter(ptr %p) {
  store i32 1, ptr %p
  call void @write_33rd(i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @write_two_fields(ptr %p) {
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i64 2, ptr %p, !tbaa !0
  store i64 2, ptr %second
  ret void
}

; CHECK-LABEL: @lower_of_two_fields(
; CHECK: ret i8 %v{{$}}
define i8 @lower_of_two_fields(ptr %p) {
  store i8 1, ptr %p
  call void @write_two_fields(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define internal void @acquire() {
  fence acquire
  ret void
}

; CHECK-LABEL: @by_another_thread(
; CHECK: ret i32 %v{{$}}
define i32 @by_another_thread() {
  store i32 1, ptr @one
  call void @acquire()
  %v = load i32, ptr @one
  ret i32 %v
}

; Each time round this cycle writes one more parameter, which takes more rounds than summaries get.
define internal void @rotate(ptr %p0, ptr %p1, ptr %p2, ptr %p3, ptr %p4, ptr %p5, ptr %p6, ptr %p7, ptr %p8, ptr %p9, ptr %p10, ptr %p11, ptr %p12, ptr %p13, ptr %p14, ptr %p15, ptr %p16, ptr %p17, ptr %p18, ptr %p19, i32 %n) {
  store i32 2, ptr %p0
  %left = add i32 %n, -1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %then, label %join
then:
  call void @rotate_again(ptr %p1, ptr %p2, ptr %p3, ptr %p4, ptr %p5, ptr %p6, ptr %p7, ptr %p8, ptr %p9, ptr %p10, ptr %p11, ptr %p12, ptr %p13, ptr %p14, ptr %p15, ptr %p16, ptr %p17, ptr %p18, ptr %p19, ptr %p0, i32 %left)
  br label %join
join:
  ret void
}

define internal void @rotate_again(ptr %p0, ptr %p1, ptr %p2, ptr %p3, ptr %p4, ptr %p5, ptr %p6, ptr %p7, ptr %p8, ptr %p9, ptr %p10, ptr %p11, ptr %p12, ptr %p13, ptr %p14, ptr %p15, ptr %p16, ptr %p17, ptr %p18, ptr %p19, i32 %n) {
  call void @rotate(ptr %p0, ptr %p1, ptr %p2, ptr %p3, ptr %p4, ptr %p5, ptr %p6, ptr %p7, ptr %p8, ptr %p9, ptr %p10, ptr %p11, ptr %p12, ptr %p13, ptr %p14, ptr %p15, ptr %p16, ptr %p17, ptr %p18, ptr %p19, i32 %n)
  ret void
}

; CHECK-LABEL: @written_after_many_calls(
; CHECK: ret i32 %v{{$}}
define i32 @written_after_many_calls(i32 %n) {
  %other = alloca i32
  %own = alloca i32
  store i32 1, ptr %own
  call void @rotate(ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %other, ptr %own, i32 %n)
  %v = load i32, ptr %own
  ret i32 %v
}

declare void @throw() noreturn
declare void @fill(ptr captures(none)) nounwind willreturn nosync nocallback memory(argmem: write)
declare ptr @identity(ptr captures(ret: address, provenance)) nounwind willreturn nocallback memory(none)
declare void @set_errno() nounwind willreturn nosync memory(errnomem: write)

!0 = !{!2, !2, i64 0}
!1 = !{!3, !3, i64 0}
!2 = !{!"int", !4}
!3 = !{!"float", !4}
!4 = !{!"char", !5}
!5 = !{!"types"}
