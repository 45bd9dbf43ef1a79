; A load of a static that nothing writes is folded. Each of the others may be written in one way.
; RUN: jettison opt -S %s | FileCheck %s

declare void @keep(ptr) nocallback
declare void @take_far(ptr addrspace(1))
declare void @take_integer(i64)
declare void @take_pair({ ptr, i32 })
declare noalias ptr @realloc(ptr allocptr captures(none), i64) nounwind willreturn allockind("realloc") allocsize(1) memory(argmem: readwrite, inaccessiblemem: readwrite)
@slot = internal global ptr null
@quiet = internal global i32 7

; CHECK-LABEL: @never_written(
; CHECK: ret i32 7
define i32 @never_written() {
  %v = load i32, ptr @quiet
  ret i32 %v
}

@by_assembly = internal global i32 7

define internal void @naked(ptr %p) naked {
  call void asm sideeffect "", ""()
  unreachable
}

define void @pass_to_naked() {
  call void @naked(ptr @by_assembly)
  ret void
}

; CHECK-LABEL: @naked_callee(
; CHECK: ret i32 %v{{$}}
define i32 @naked_callee() {
  %v = load i32, ptr @by_assembly
  ret i32 %v
}

@by_copy = internal global i32 7

define internal void @write_through_copy(ptr byval(ptr) %p) {
  %at = load ptr, ptr %p
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @in_a_byval_argument(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_byval_argument() {
  %a = alloca ptr
  store ptr @by_copy, ptr %a
  call void @write_through_copy(ptr byval(ptr) %a)
  %v = load i32, ptr @by_copy
  ret i32 %v
}

@polled = internal global i32 7

; CHECK-LABEL: @read_as_volatile(
; CHECK: ret i32 %v{{$}}
define i32 @read_as_volatile() {
  %old = load volatile i32, ptr @polled
  %v = load i32, ptr @polled
  ret i32 %v
}

@posted = internal global i32 7

; CHECK-LABEL: @address_stored_as_volatile(
; CHECK: ret i32 %v{{$}}
define i32 @address_stored_as_volatile() {
  store volatile ptr @posted, ptr @slot
  call void @unknown()
  %v = load i32, ptr @posted
  ret i32 %v
}

@copied = internal global i32 7
@holds_copied = internal global ptr @copied

; CHECK-LABEL: @address_copied_as_volatile(
; CHECK: ret i32 %v{{$}}
define i32 @address_copied_as_volatile() {
  %a = alloca ptr
  call void @llvm.memcpy(ptr %a, ptr @holds_copied, i64 8, i1 true)
  call void @unknown()
  %v = load i32, ptr @copied
  ret i32 %v
}

@updated = internal global i32 7

; CHECK-LABEL: @atomic_update(
; CHECK: ret i32 %v{{$}}
define i32 @atomic_update() {
  %old = atomicrmw add ptr @updated, i32 1 monotonic
  %v = load i32, ptr @updated
  ret i32 %v
}

@exchanged = internal global i32 7

; CHECK-LABEL: @address_exchanged(
; CHECK: ret i32 %v{{$}}
define i32 @address_exchanged(ptr %p) {
  %old = atomicrmw xchg ptr %p, ptr @exchanged seq_cst
  %v = load i32, ptr @exchanged
  ret i32 %v
}

@far = internal addrspace(1) global i32 7

; CHECK-LABEL: @in_another_space(
; CHECK: ret i32 %v
define i32 @in_another_space() {
  call void @take_far(ptr addrspace(1) @far)
  %v = load i32, ptr addrspace(1) @far
  ret i32 %v
}

@bundled = internal global i32 7

define internal void @nothing() {
  ret void
}

; CHECK-LABEL: @in_an_operand_bundle(
; CHECK: ret i32 %v{{$}}
define i32 @in_an_operand_bundle() {
  call void @nothing() [ "unknown"(ptr @bundled) ]
  %v = load i32, ptr @bundled
  ret i32 %v
}

@filled = internal global i32 7

; CHECK-LABEL: @fill_of_unknown_length(
; CHECK: ret i32 %v{{$}}
define i32 @fill_of_unknown_length(i64 %n) {
  call void @llvm.memset(ptr @filled, i8 0, i64 %n, i1 false)
  %v = load i32, ptr @filled
  ret i32 %v
}

@moved = internal global i32 7

; CHECK-LABEL: @address_moved_by_realloc(
; CHECK: ret i32 %v{{$}}
define i32 @address_moved_by_realloc() {
  %old = call ptr @malloc(i64 8)
  store ptr @moved, ptr %old
  %new = call ptr @realloc(ptr %old, i64 16)
  %at = load ptr, ptr %new
  store i32 1, ptr %at
  %v = load i32, ptr @moved
  ret i32 %v
}

@kept = internal global i32 7

; CHECK-LABEL: @captured_without_callback(
; CHECK: ret i32 %v{{$}}
define i32 @captured_without_callback() {
  call void @keep(ptr readnone @kept)
  call void @unknown()
  %v = load i32, ptr @kept
  ret i32 %v
}

@returned = internal global i32 7

; CHECK-LABEL: @through_a_result(
; CHECK: ret i32 %v{{$}}
define i32 @through_a_result() {
  %at = call ptr @identity(ptr @returned)
  store i32 1, ptr %at
  %v = load i32, ptr @returned
  ret i32 %v
}

@sent = internal global i32 7

; CHECK-LABEL: @stored_at_an_integer_address(
; CHECK: ret i32 %v{{$}}
define i32 @stored_at_an_integer_address(i64 %k) {
  %at = inttoptr i64 %k to ptr
  store ptr @sent, ptr %at
  call void @unknown()
  %v = load i32, ptr @sent
  ret i32 %v
}

@in_frame = internal global i32 7

define void @coroutine() presplitcoroutine {
  %a = alloca ptr
  store ptr @in_frame, ptr %a
  ret void
}

; CHECK-LABEL: @in_a_coroutine_frame(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_coroutine_frame() {
  %v = load i32, ptr @in_frame
  ret i32 %v
}

@used = internal global i32 7
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"

; CHECK-LABEL: @marked_as_used(
; CHECK: ret i32 %v{{$}}
define i32 @marked_as_used() {
  %v = load i32, ptr @used
  ret i32 %v
}

@aliased = internal global i32 7
@second_name = alias i32, ptr @aliased

; CHECK-LABEL: @has_an_alias(
; CHECK: ret i32 %v{{$}}
define i32 @has_an_alias() {
  %v = load i32, ptr @aliased
  ret i32 %v
}

@as_number = internal global i32 7

; CHECK-LABEL: @in_a_constant_expression(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_constant_expression() {
  call void @take_integer(i64 ptrtoint (ptr @as_number to i64))
  %v = load i32, ptr @as_number
  ret i32 %v
}

@in_pair = internal global i32 7

; CHECK-LABEL: @in_a_constant_aggregate(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_constant_aggregate() {
  call void @take_pair({ ptr, i32 } { ptr @in_pair, i32 0 })
  %v = load i32, ptr @in_pair
  ret i32 %v
}

declare void @unknown()
declare ptr @identity(ptr captures(ret: address, provenance)) nounwind willreturn nocallback memory(none)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
