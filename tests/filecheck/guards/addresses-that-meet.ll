; Addresses that look apart, or equal, and are not.
; RUN: jettison opt -S %s | FileCheck %s

@small = global i32 0
@declared = external global i32

; CHECK-LABEL: @apart_by_bounds(
; CHECK: ret i32 1
define i32 @apart_by_bounds(ptr %p, i64 %k) {
  store i32 1, ptr %p
  %half = lshr i64 %k, 1
  %rest = getelementptr inbounds i8, ptr %p, i64 4
  %at = getelementptr inbounds i32, ptr %rest, i64 %half
  store i32 2, ptr %at
  %v = load i32, ptr %p
  ret i32 %v
}

; Without inbounds, a step forward may wrap round.
; CHECK-LABEL: @index_wraps(
; CHECK: ret i32 %v{{$}}
define i32 @index_wraps(ptr %p, i64 %k) {
  store i32 1, ptr %p
  %half = lshr i64 %k, 1
  %rest = getelementptr i8, ptr %p, i64 4
  %at = getelementptr i32, ptr %rest, i64 %half
  store i32 2, ptr %at
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @too_far_into_its_object(
; CHECK: ret i32 1
define i32 @too_far_into_its_object(ptr %p) {
  store i32 1, ptr @small
  %at = getelementptr inbounds i8, ptr %p, i64 8
  store i32 2, ptr %at
  %v = load i32, ptr @small
  ret i32 %v
}

; CHECK-LABEL: @may_start_before_its_object(
; CHECK: ret i32 %v{{$}}
define i32 @may_start_before_its_object(ptr %p) {
  store i32 1, ptr @small
  %at = getelementptr i8, ptr %p, i64 8
  store i32 2, ptr %at
  %v = load i32, ptr @small
  ret i32 %v
}

; The linker may place it inside another object.
; CHECK-LABEL: @declared_global(
; CHECK: ret i32 %v{{$}}
define i32 @declared_global(ptr %p) {
  store i32 1, ptr @declared
  %at = getelementptr inbounds i8, ptr %p, i64 8
  store i32 2, ptr %at
  %v = load i32, ptr @declared
  ret i32 %v
}

; CHECK-LABEL: @middle_of_a_local(
; CHECK: ret i32 %v{{$}}
define i32 @middle_of_a_local(ptr %p, i1 %c) {
  %local = alloca [4 x i32]
  call void @take(ptr %local)
  %third = getelementptr inbounds i8, ptr %local, i64 8
  %fourth = getelementptr inbounds i8, ptr %local, i64 12
  %either = select i1 %c, ptr %third, ptr %fourth
  %got = load ptr, ptr %p
  store i32 1, ptr %either
  %at = getelementptr inbounds i8, ptr %got, i64 8
  store i32 2, ptr %at
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK-LABEL: @local_with_a_count(
; CHECK: ret i64 %v{{$}}
define i64 @local_with_a_count(ptr %p) {
  %local = alloca i32, i64 4
  call void @take(ptr %local)
  %got = load ptr, ptr %p
  store i64 1, ptr %got
  store i32 2, ptr %local
  %v = load i64, ptr %got
  ret i64 %v
}

; CHECK-LABEL: @extended_both_ways(
; CHECK: ret i32 %v{{$}}
define i32 @extended_both_ways(i8 %byte, ptr %p) {
  %signed = sext i8 %byte to i64
  %half = sext i8 %byte to i16
  %mixed = zext i16 %half to i64
  %one = getelementptr inbounds i32, ptr %p, i64 %signed
  %other = getelementptr inbounds i32, ptr %p, i64 %mixed
  store i32 1, ptr %one
  %v = load i32, ptr %other
  ret i32 %v
}

; CHECK-LABEL: @selected_address_keeps_its_index(
; CHECK: ret i32 %v{{$}}
define i32 @selected_address_keeps_its_index(ptr noalias %q, ptr %p, i1 %c, i64 %k) {
  %at = getelementptr inbounds i32, ptr %p, i64 %k
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i32 1, ptr %at
  store i32 2, ptr %second
  store i32 3, ptr %q
  %either = select i1 %c, ptr %at, ptr %q
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK-LABEL: @four_gigabytes_on(
; CHECK: ret i32 %v{{$}}
define i32 @four_gigabytes_on(ptr %p) {
  %far = getelementptr i8, ptr %p, i64 4294967296
  store i32 1, ptr %far
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @fill_of_four_gigabytes(
; CHECK: ret i32 %v{{$}}
define i32 @fill_of_four_gigabytes(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %at
  call void @llvm.memset(ptr %p, i8 0, i64 4294967300, i1 false)
  %v = load i32, ptr %at
  ret i32 %v
}

; A callee may step backward from its argument.
; CHECK-LABEL: @before_an_argument(
; CHECK: ret i32 %v{{$}}
define i32 @before_an_argument(ptr %p, i64 %k) {
  store i32 1, ptr %p
  %low = and i64 %k, 3
  %rest = getelementptr inbounds i8, ptr %p, i64 4
  %at = getelementptr inbounds i32, ptr %rest, i64 %low
  call void @fill(ptr %at)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @two_conditions(
; CHECK: ret i32 %v{{$}}
define i32 @two_conditions(ptr noalias %p, ptr noalias %q, i1 %c, i1 %d) {
  %second = getelementptr inbounds i8, ptr %q, i64 4
  store i32 1, ptr %p
  store i32 2, ptr %second
  %base = select i1 %c, ptr %p, ptr %q
  %index = select i1 %d, i64 0, i64 1
  %at = getelementptr inbounds i32, ptr %base, i64 %index
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: @null_is_no_object(
; CHECK: ret i32 1
define i32 @null_is_no_object(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr null
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @null_is_valid(
; CHECK: ret i32 %v{{$}}
define i32 @null_is_valid(ptr %p) null_pointer_is_valid {
  store i32 1, ptr %p
  store i32 2, ptr null
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @null_in_another_space(
; CHECK: ret i32 %v
define i32 @null_in_another_space(ptr addrspace(1) %far) {
  store i32 1, ptr addrspace(1) %far
  store i32 2, ptr addrspace(1) null
  %v = load i32, ptr addrspace(1) %far
  ret i32 %v
}

; CHECK-LABEL: @tags_under_two_roots(
; CHECK: ret i32 %v{{$}}
define i32 @tags_under_two_roots(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !0
  store i32 2, ptr %q, !tbaa !1
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
}

; The inner loop moves away from a[i], but not from what the next lap calls a[i].
; CHECK-LABEL: @element_of_the_next_lap(
; CHECK: {{^}}loop:
; CHECK: load i32, ptr %at
define void @element_of_the_next_lap(ptr %a, i32 %x, i64 %n, i64 %m) {
entry:
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  call void @use(i32 %v)
  %following = add nsw i64 %i, 1
  %ahead = getelementptr inbounds i32, ptr %a, i64 %following
  store i32 2, ptr %ahead
  br label %inner
inner:
  %j = phi i64 [ %following, %loop ], [ %onward, %inner ]
  %there = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %x, ptr %there
  %onward = add nsw i64 %j, 1
  %again = icmp slt i64 %onward, %m
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The offsets are chosen so that value numbering, with rustc-hash 2, gives both addresses one hash.
; CHECK-LABEL: @hashes_collide(
; CHECK: ret i32 %v{{$}}
define i32 @hashes_collide(ptr %p, ptr %q) {
  %one = getelementptr i8, ptr %p, i64 8
  %two = getelementptr i8, ptr %q, i64 -2726847062102913929
  store i32 1, ptr %one
  store i32 2, ptr %two
  %v = load i32, ptr %one
  ret i32 %v
}

declare void @take(ptr)
declare void @fill(ptr captures(none)) nounwind willreturn nosync nocallback memory(argmem: write)
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = !{!2, !2, i64 0}
!1 = !{!3, !3, i64 0}
!2 = !{!"int", !4}
!3 = !{!"byte", !5}
!4 = !{!"char", !6}
!5 = !{!"other types"}
!6 = !{!"types"}
