; A load leaves a loop whose stores only move away from it, and stays if they may reach it.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s

target datalayout = "p:32:32"

; CHECK-LABEL: @cursor_moves_away(
; CHECK: load
; CHECK: loop:
define void @cursor_moves_away(ptr %p, i64 %n) {
entry:
  %first = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %p
  store i32 %v, ptr %at
  %ahead = getelementptr inbounds i8, ptr %at, i64 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_wraps(
; CHECK: loop:
; CHECK: load
define void @cursor_wraps(ptr %p, i64 %n, i64 %k) {
entry:
  %first = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %p
  store i32 %v, ptr %at
  %step = and i64 %k, 268435455
  %short = trunc i64 %step to i32
  %low = and i32 %short, 268435455
  %ahead = getelementptr i8, ptr %at, i32 %low
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_wraps_before_its_last_step(
; CHECK: loop:
; CHECK: load
define void @cursor_wraps_before_its_last_step(ptr %p, i1 %c, i64 %n) {
entry:
  %first = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %at = phi ptr [ %first, %entry ], [ %ahead, %join ]
  %v = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %v, ptr %at
  br label %join
join:
  %far = getelementptr i8, ptr %at, i64 268435456
  %ahead = getelementptr inbounds i8, ptr %far, i64 0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @wrapped_offsets_overlap(
; CHECK: loop:
; CHECK: load
define void @wrapped_offsets_overlap(ptr %p, i32 %x, i64 %n) {
entry:
  %one = getelementptr i8, ptr %p, i64 2147483646
  %other = getelementptr i8, ptr %p, i64 -2147483648
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %one
  call void @use(i32 %v)
  store i32 %x, ptr %other
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
