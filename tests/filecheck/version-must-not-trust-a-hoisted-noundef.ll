; A maximum that is hoisted out of its guard loses `noundef`, so the check must freeze it.
; RUN: jettison opt %s -S --options=verify | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; CHECK: %most = call i64 @llvm.smax
; CHECK: freeze i64 %most
define void @f(ptr %out, ptr %key, ptr noalias %in, i64 %a, i64 %b, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %wanted = load i32, ptr %key
  %from = getelementptr i32, ptr %in, i64 %i
  %found = load i32, ptr %from
  %differs = icmp ne i32 %found, %wanted
  br i1 %differs, label %write, label %latch
write:
  %sum = add nsw i64 %a, %b
  %most = call noundef i64 @llvm.smax.i64(i64 %sum, i64 7)
  %index = add i64 %most, %i
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %wanted, ptr %to
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret void
}
