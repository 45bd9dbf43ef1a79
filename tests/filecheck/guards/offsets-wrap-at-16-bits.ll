; Offsets that add up to 65536 lead back to where they started.
; RUN: jettison opt -S %s | FileCheck %s

target datalayout = "p:16:16"
@table = global [2 x i32] zeroinitializer
@one = global i32 0
@other = global i32 0
@slot = internal global ptr null

; CHECK-LABEL: @no_wrap(
; CHECK: ret i32 1
define i32 @no_wrap(ptr %p) {
  store i32 1, ptr %p
  %at = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %at
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @in_an_index(
; CHECK: ret i32 %v{{$}}
define i32 @in_an_index(i16 %row, ptr %p) {
  store i32 1, ptr %p
  %low = and i16 %row, 255
  %rest = getelementptr i8, ptr %p, i64 256
  %at = getelementptr [256 x i8], ptr %rest, i16 %low
  store i32 2, ptr %at
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @store_round(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 30000
  %b = getelementptr i8, ptr %a, i64 30000
  %at = getelementptr i8, ptr %b, i64 5536
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @in_a_callee(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_callee(ptr %p) {
  store i32 1, ptr %p
  call void @store_round(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define internal void @store_ahead(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 30000
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @between_caller_and_callee(
; CHECK: ret i32 %v{{$}}
define i32 @between_caller_and_callee(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 30000
  %at = getelementptr i8, ptr %p, i64 -5536
  store i32 1, ptr %at
  call void @store_ahead(ptr %a)
  %v = load i32, ptr %at
  ret i32 %v
}

define internal void @store_table() {
  store i32 2, ptr @table
  ret void
}

; CHECK-LABEL: @in_a_global(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_global() {
  %a = getelementptr i8, ptr @table, i64 30000
  %b = getelementptr i8, ptr %a, i64 30000
  %at = getelementptr i8, ptr %b, i64 5536
  store i32 1, ptr %at
  call void @store_table()
  %v = load i32, ptr %at
  ret i32 %v
}

define void @set_slot() {
  store ptr @one, ptr @slot
  ret void
}

; CHECK-LABEL: @in_a_cell_of_pointers(
; CHECK: store i32 1, ptr %got
define void @in_a_cell_of_pointers() {
  %a = getelementptr i8, ptr @slot, i64 30000
  %b = getelementptr i8, ptr %a, i64 30000
  %at = getelementptr i8, ptr %b, i64 5536
  store ptr @other, ptr %at
  call void @unknown()
  %got = load ptr, ptr %at
  store i32 1, ptr %got
  ret void
}

declare void @unknown()
