; On a big-endian target the first bytes of an integer are its highest.
; RUN: jettison opt -S %s | FileCheck %s

target datalayout = "E"

; CHECK-LABEL: @narrow_store_into_a_promoted_cell(
; CHECK: shl i32 %{{.*}}, 24
define void @narrow_store_into_a_promoted_cell(i8 %byte, ptr %p, i64 %n) {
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

; CHECK-LABEL: @narrower_store_of_an_equal_number(
; CHECK: store i32 1
define void @narrower_store_of_an_equal_number(ptr %p) {
  %whole = load i64, ptr %p, !noundef !0
  %one = icmp eq i64 %whole, 1
  br i1 %one, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

!0 = !{}
