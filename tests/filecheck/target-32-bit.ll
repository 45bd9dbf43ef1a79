; A pointer covers four bytes, and offsets wrap at 32 bits.
; RUN: jettison opt -S %s | FileCheck %s
target datalayout = "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

; CHECK-LABEL: @next_word_is_apart(
; CHECK: ret ptr %q
define ptr @next_word_is_apart(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  %next = getelementptr i8, ptr %p, i32 4
  store i32 0, ptr %next
  %v = load ptr, ptr %p
  ret ptr %v
}

; CHECK-LABEL: @offset_wraps_to_the_same_word(
; CHECK: ret i32 2
define i32 @offset_wraps_to_the_same_word(ptr %p) {
  store i32 1, ptr %p
  %half = getelementptr i8, ptr %p, i32 u0x80000000
  %same = getelementptr i16, ptr %half, i64 u0x40000000
  store i32 2, ptr %same
  %v = load i32, ptr %p
  ret i32 %v
}
