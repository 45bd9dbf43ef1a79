; An element loaded on one lap serves a later lap only if it is unwritten, and safe to load before
; the loop.
; RUN: jettison opt --passes=forward,carry -S %s | FileCheck %s

; CHECK-LABEL: @carried(
; CHECK: load
; CHECK: load
; CHECK: loop:
; CHECK-NOT: %v = load
; CHECK: br i1 %more
define void @carried(ptr noalias %out, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @written_in_between(
; CHECK: loop:
; CHECK: %v = load
define void @written_in_between(ptr noalias %out, ptr %q, ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  store i32 %x, ptr %q
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @written_while_it_waits(
; CHECK: loop:
; CHECK: %v = load
define void @written_while_it_waits(ptr noalias %out, ptr %q, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %middle = getelementptr i8, ptr %here, i64 4
  %u = load i32, ptr %middle
  store i32 %u, ptr %q
  %there = getelementptr i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @far_element_may_not_be_read(
; CHECK: loop:
; CHECK: %v = load
define void @far_element_may_not_be_read(ptr noalias %out, ptr %a, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  store i32 %v, ptr %out
  br i1 %c, label %exit, label %stay
stay:
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  store i32 %w, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK: loop:
; CHECK: %v = load
define void @sanitized(ptr noalias %out, ptr %a, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @step_of_unknown_length(
; CHECK: loop:
; CHECK: %v = load
define void @step_of_unknown_length(ptr noalias %out, ptr %a, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %here, align 4
  %ahead = getelementptr i8, ptr %here, i64 %k
  %there = getelementptr i8, ptr %ahead, i64 %k
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @second_element_is_less_aligned(
; CHECK: load {{.*}} align 4
; CHECK: loop:
define void @second_element_is_less_aligned(ptr noalias %out, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here, align 8
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @far_element_may_be_poison(
; CHECK: %w = load i32, ptr %there, align 4{{$}}
define void @far_element_may_be_poison(ptr noalias %out, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 4
  %w = load i32, ptr %there, !range !0
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @start_is_out_of_scope(
; CHECK: loop:
; CHECK: %w = load
define void @start_is_out_of_scope(ptr noalias %out, ptr %a, i1 %c, i64 %n, i64 %k, i64 %m) {
  br i1 %c, label %then, label %join
then:
  %early = mul i64 %k, %m
  %first = getelementptr inbounds i32, ptr %a, i64 %early
  %u = load i32, ptr %first
  call void @use(i32 %u)
  br label %join
join:
  %late = mul i64 %k, %m
  br label %loop
loop:
  %i = phi i64 [ 0, %join ], [ %next, %loop ]
  %j = phi i64 [ %late, %join ], [ %ahead, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %j
  %v = load i32, ptr %here
  %ahead = add nsw i64 %j, 1
  %there = getelementptr inbounds i32, ptr %a, i64 %ahead
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = !{i32 0, i32 10}
