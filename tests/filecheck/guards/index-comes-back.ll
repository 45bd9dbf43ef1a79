; The load of a[k] leaves a loop that stores from a[k + 1] upward, and stays in each variation.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s

; CHECK-LABEL: @moves_away(
; CHECK: load
; CHECK: loop:
define void @moves_away(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @other_array(
; CHECK: loop:
; CHECK: load
define void @other_array(ptr %a, ptr %b, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @other_start(
; CHECK: loop:
; CHECK: load
define void @other_start(ptr %a, i64 %n, i64 %k, i64 %m) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %m, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @starts_on_it(
; CHECK: loop:
; CHECK: load
define void @starts_on_it(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %k, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @jumps_anywhere(
; CHECK: loop:
; CHECK: load
define void @jumps_anywhere(ptr %a, i64 %n, i64 %k, i64 %m) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %m, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @moves_toward_it(
; CHECK: loop:
; CHECK: load
define void @moves_toward_it(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 5
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, -1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @constant_second_index(
; CHECK: loop:
; CHECK: load
define void @constant_second_index(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds [1 x i32], ptr %a, i64 %k, i64 2
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @variable_second_index(
; CHECK: loop:
; CHECK: load
define void @variable_second_index(ptr %a, i64 %n, i64 %k, i64 %m) {
entry:
  %fixed = getelementptr inbounds [1 x i32], ptr %a, i64 %k, i64 %m
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @address_wraps(
; CHECK: loop:
; CHECK: load
define void @address_wraps(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 %v, ptr %at
  %ahead = add nsw i64 %j, 4611686018427387903
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @wider_than_an_element(
; CHECK: loop:
; CHECK: load
define void @wider_than_an_element(ptr %a, i64 %n, i64 %k) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i64 %k
  %first = add nsw i64 %k, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i64, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  %low = trunc i64 %v to i32
  store i32 %low, ptr %at
  %ahead = add nsw i64 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_wraps(
; CHECK: loop:
; CHECK: load
define void @counter_wraps(i8 %index, ptr %a, i64 %n) {
entry:
  %fixed = getelementptr inbounds i32, ptr %a, i8 %index
  %first = add nsw i8 %index, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ %first, %entry ], [ %ahead, %loop ]
  %v = load i32, ptr %fixed
  %at = getelementptr inbounds i32, ptr %a, i8 %j
  store i32 %v, ptr %at
  %ahead = add i8 %j, 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
