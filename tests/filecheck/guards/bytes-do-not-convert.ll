; A known value serves a load of another type only if no bit, pointer or poison is made up on the
; way.
; RUN: jettison opt -S %s | FileCheck %s

target datalayout = "ni:1"
@target = global i32 0
@address = constant ptr @target
@number = constant i64 ptrtoint (ptr @target to i64)
@zeroes = constant [2 x i64] zeroinitializer
@short = constant i16 258

; CHECK-LABEL: @half_of_a_store(
; CHECK: trunc i64 %k
define i32 @half_of_a_store(ptr %p, i64 %k) {
  store i64 %k, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @half_of_a_defined_load(
; CHECK: trunc i64 %whole
define i32 @half_of_a_defined_load(ptr noalias %q, ptr %p) {
  %whole = load i64, ptr %p, !noundef !0
  store i64 %whole, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; Poison in the other half would make all of the wide load poison.
; CHECK-LABEL: @half_of_a_load(
; CHECK: ret i32 %v{{$}}
define i32 @half_of_a_load(ptr noalias %q, ptr %p) {
  %whole = load i64, ptr %p
  store i64 %whole, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @lanes_of_a_load(
; CHECK: ret <2 x i32> %v{{$}}
define <2 x i32> @lanes_of_a_load(ptr noalias %q, ptr %p) {
  %whole = load i64, ptr %p
  store i64 %whole, ptr %q
  %v = load <2 x i32>, ptr %p
  ret <2 x i32> %v
}

; CHECK-LABEL: @half_of_a_double_double(
; CHECK: ret i64 %v{{$}}
define i64 @half_of_a_double_double(ppc_fp128 %pair, ptr %p) {
  store ppc_fp128 %pair, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}

; CHECK-LABEL: @lane_that_starts_inside_a_byte(
; CHECK: ret i12 %v{{$}}
define i12 @lane_that_starts_inside_a_byte(<4 x i12> %lanes, ptr %p) {
  store <4 x i12> %lanes, ptr %p
  %at = getelementptr inbounds i8, ptr %p, i64 1
  %v = load i12, ptr %at
  ret i12 %v
}

; CHECK-LABEL: @non_integral_pointer(
; CHECK: ret i64 %v{{$}}
define i64 @non_integral_pointer(ptr addrspace(1) %far, ptr %p) {
  store ptr addrspace(1) %far, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}

; CHECK-LABEL: @non_integral_from_a_constant(
; CHECK: ret ptr addrspace(1) %v{{$}}
define ptr addrspace(1) @non_integral_from_a_constant() {
  %v = load ptr addrspace(1), ptr @zeroes
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @non_integral_from_a_fill(
; CHECK: ret ptr addrspace(1) %v{{$}}
define ptr addrspace(1) @non_integral_from_a_fill(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 8, i1 false)
  %v = load ptr addrspace(1), ptr %p
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @non_integral_from_calloc(
; CHECK: ret ptr addrspace(1) %v{{$}}
define ptr addrspace(1) @non_integral_from_calloc() {
  %new = call ptr @calloc(i64 1, i64 8)
  %v = load ptr addrspace(1), ptr %new
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @part_of_an_address(
; CHECK: ret i32 %v{{$}}
define i32 @part_of_an_address() {
  %v = load i32, ptr @address
  ret i32 %v
}

; CHECK-LABEL: @part_of_a_constant_expression(
; CHECK: ret i32 %v{{$}}
define i32 @part_of_a_constant_expression() {
  %v = load i32, ptr @number
  ret i32 %v
}

; CHECK-LABEL: @past_the_end_of_a_constant(
; CHECK: ret i32 %v{{$}}
define i32 @past_the_end_of_a_constant() {
  %at = getelementptr i8, ptr @short, i64 1
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: @filled_byte_is_frozen(
; CHECK: freeze i8 %byte
define i32 @filled_byte_is_frozen(i8 %byte, ptr %p) {
  call void @llvm.memset(ptr %p, i8 %byte, i64 4, i1 false)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @never_written_under_a_sanitizer(
; CHECK: ret i32 %v{{$}}
define i32 @never_written_under_a_sanitizer() sanitize_memory {
  %a = alloca i32
  %v = load i32, ptr %a
  ret i32 %v
}

; CHECK-LABEL: @lifetime_of_another_object(
; CHECK: ret i32 %v{{$}}
define i32 @lifetime_of_another_object(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  call void @take(ptr %b)
  %either = select i1 %c, ptr %a, ptr %b
  store i32 1, ptr %either
  call void @llvm.lifetime.start(ptr %a)
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK-LABEL: @reload_through_a_copy(
; CHECK: ret i32 %v{{$}}
define i32 @reload_through_a_copy(ptr noalias %q, ptr %p, i1 %c) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %q, align 1
  br label %join
join:
  call void @llvm.memcpy(ptr %p, ptr %q, i64 4, i1 false)
  %v = load i32, ptr %p
  ret i32 %v
}

declare void @take(ptr)
declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0, 1) memory(inaccessiblemem: readwrite)

!0 = !{}
