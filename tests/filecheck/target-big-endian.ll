; On a big-endian target the first bytes of a value are its highest.
; RUN: jettison opt -S %s | FileCheck %s
target datalayout = "E-m:e-i64:64-n32:64"
target triple = "powerpc64-unknown-linux-gnu"

@words = constant [2 x i16] [i16 u0x0102, i16 u0x0304]

; CHECK-LABEL: @first_byte_of_a_constant(
; CHECK: ret i8 1
define i8 @first_byte_of_a_constant(ptr %p) {
  store i32 u0x01020304, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: @first_byte_of_a_value(
; CHECK: [[HIGH:%.*]] = lshr i32 %x, 24
; CHECK: trunc i32 [[HIGH]] to i8
define i8 @first_byte_of_a_value(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

; The bytes 2 and 3, from two elements.
; CHECK-LABEL: @across_elements(
; CHECK: ret i16 515
define i16 @across_elements() {
  %v = load i16, ptr getelementptr (i8, ptr @words, i64 1), align 1
  ret i16 %v
}
