; A promoted counter is worked out from the variable that ends its loop, if that tells the number of
; laps.
; RUN: jettison opt -S %s | FileCheck %s

; CHECK-LABEL: @counted(
; CHECK: freeze i64 %m
; CHECK: mul i32 %{{.*}}, 3
define void @counted(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = add i64 %j, 1
  %more = icmp ne i64 %ahead, %k
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counted_downward(
; CHECK: mul i32 %{{.*}}, -3
define void @counted_downward(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = add i64 %j, -1
  %more = icmp ne i64 %ahead, %k
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counted_by_a_cursor(
; CHECK: lshr
define void @counted_by_a_cursor(ptr %p, ptr %q, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = getelementptr inbounds i8, ptr %j, i64 4
  %more = icmp ne ptr %ahead, %q
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @longer_steps(
; CHECK: %new = add i32
define void @longer_steps(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = add i64 %j, 2
  %more = icmp ne i64 %ahead, %k
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @narrower_variable(
; CHECK: %new = add i32
define void @narrower_variable(i8 %byte, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ 0, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %long = lshr i64 %i, 2
  %limit = trunc i64 %long to i8
  %ahead = add i8 %j, 1
  %more = icmp ne i8 %ahead, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_wraps(
; CHECK: %new = add i32
define void @cursor_wraps(ptr %p, ptr %q, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = getelementptr i8, ptr %j, i64 4611686018427387904
  %more = icmp ne ptr %ahead, %q
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_steps_by_three(
; CHECK: %new = add i32
define void @cursor_steps_by_three(ptr %p, ptr %q, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = getelementptr inbounds i8, ptr %j, i64 3
  %more = icmp ne ptr %ahead, %q
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_steps_by_an_index(
; CHECK: %new = add i32
define void @cursor_steps_by_an_index(ptr %p, ptr %q, ptr %a, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi ptr [ %a, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %ahead = getelementptr inbounds [1 x i8], ptr %j, i64 %k, i64 4
  %more = icmp ne ptr %ahead, %q
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @variable_may_be_poison(
; CHECK: %new = add i32
define void @variable_may_be_poison(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %bits = phi i64 [ %k, %entry ], [ %rest, %loop ]
  %ahead = add nuw i64 %j, 1
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %rest = lshr i64 %bits, 1
  %more = icmp ne i64 %rest, 0
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  %last = trunc i64 %ahead to i32
  call void @use(i32 %last)
  ret void
}

; CHECK-LABEL: @variable_follows_another(
; CHECK: %new = add i32
define void @variable_follows_another(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  %half = lshr i64 %j, 1
  %ahead = add i64 %half, 1
  %more = icmp ne i64 %ahead, %k
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_is_used(
; CHECK: %new = add i32
define void @counter_is_used(ptr %p, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %m, %entry ], [ %ahead, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 3
  store i32 %new, ptr %p
  call void @use(i32 %new)
  %ahead = add i64 %j, 1
  %more = icmp ne i64 %ahead, %k
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
