; Two minima that promise different ranges are not one value: where only the wider promise holds, the
; other is poison, and a check that is worked out from it says nothing.
; RUN: jettison opt %s -S --options=verify | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; CHECK-LABEL: @f(
; CHECK-NOT: freeze i64 %small
; CHECK: ret void
define void @f(ptr %out, ptr %key, ptr noalias %in, i64 %a, i64 %b, i64 %n) {
entry:
  %small = call range(i64 0, 10) i64 @llvm.umin.i64(i64 %a, i64 %b)
  %large = call range(i64 0, 1000) i64 @llvm.umin.i64(i64 %a, i64 %b)
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %wanted = load i32, ptr %key
  %from = getelementptr i32, ptr %in, i64 %i
  %found = load i32, ptr %from
  %differs = icmp ne i32 %found, %wanted
  br i1 %differs, label %other, label %latch
other:
  br label %latch
latch:
  %skip = phi i64 [ %large, %other ], [ %small, %head ]
  %index = add i64 %skip, %i
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %wanted, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret void
}
