; Operations that are not equal, and conditions that do not say what a value is.
; RUN: jettison opt -S %s | FileCheck %s

declare noalias ptr @fresh() nounwind willreturn memory(none)

; CHECK-LABEL: @sums_commute(
; CHECK: ret i32 %one
define i32 @sums_commute(i32 %x, i32 %y) {
  %one = add i32 %x, %y
  %v = add i32 %y, %x
  call void @use(i32 %one)
  ret i32 %v
}

; CHECK-LABEL: @differences_do_not(
; CHECK: ret i32 %v
define i32 @differences_do_not(i32 %x, i32 %y) {
  %one = sub i32 %x, %y
  %v = sub i32 %y, %x
  call void @use(i32 %one)
  ret i32 %v
}

; CHECK-LABEL: @two_fresh_results(
; CHECK: ret ptr %v
define ptr @two_fresh_results() {
  %one = call ptr @fresh()
  %v = call ptr @fresh()
  call void @take(ptr %one)
  ret ptr %v
}

; CHECK-LABEL: @fresh_on_each_lap(
; CHECK: loop:
; CHECK: @fresh
define void @fresh_on_each_lap(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call ptr @fresh()
  call void @take(ptr %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @all_lanes_equal(
; CHECK: ret <2 x i1> {{%v|splat \(i1 true\)}}
define <2 x i1> @all_lanes_equal(<2 x i32> %lanes) {
  %v = icmp eq <2 x i32> %lanes, %lanes
  ret <2 x i1> %v
}

; CHECK-LABEL: @may_be_nan(
; CHECK: ret i1 %v
define i1 @may_be_nan(float %f) {
  %v = fcmp oeq float %f, %f
  ret i1 %v
}

; CHECK-LABEL: @other_steps_to_one_address(
; CHECK-NOT: inbounds [4 x i32], ptr %p, i64 1
; CHECK: ret ptr
define ptr @other_steps_to_one_address(ptr %p, i1 %c) {
  %one = getelementptr inbounds [4 x i32], ptr %p, i64 1, i64 -3
  %v = getelementptr inbounds [4 x i32], ptr %p, i64 0, i64 1
  br i1 %c, label %then, label %join
then:
  call void @take(ptr %one)
  br label %join
join:
  ret ptr %v
}

; CHECK-LABEL: @one_case(
; CHECK-NOT: store
; CHECK: ret void
define void @one_case(ptr %p) {
  %v = load i32, ptr %p
  switch i32 %v, label %done [ i32 2, label %same ]
same:
  store i32 2, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: @two_cases(
; CHECK: store i32 2
define void @two_cases(ptr %p) {
  %v = load i32, ptr %p
  switch i32 %v, label %done [ i32 1, label %same i32 2, label %same ]
same:
  store i32 2, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: @masked(
; CHECK: store i32 1
define void @masked(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %low = and i32 %v, %x
  %one = icmp eq i32 %low, 1
  br i1 %one, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @stored_back_on_one_path(
; CHECK: load i32, ptr %p, align 4{{$}}
define i32 @stored_back_on_one_path(ptr %p, i1 %c, i32 %x) {
  %old = load i32, ptr %p, !range !0
  br i1 %c, label %then, label %quiet
then:
  call void @unknown()
  store i32 %old, ptr %p
  br label %join
quiet:
  call void @use(i32 %x)
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @condition_is_out_of_scope(
; CHECK: join:
; CHECK: %late = icmp
define i32 @condition_is_out_of_scope(ptr noalias %p, ptr noalias %q, i1 %c, i32 %x, i32 %y) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  br i1 %c, label %then, label %join
then:
  %early = icmp eq i32 %x, %y
  %first = select i1 %early, ptr %p, ptr %q
  %w = load i32, ptr %first
  call void @use(i32 %w)
  br label %join
join:
  %late = icmp eq i32 %x, %y
  %either = select i1 %late, ptr %p, ptr %q
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK-LABEL: @written_later_in_the_outer_loop(
; CHECK: loop:
; CHECK: load
define void @written_later_in_the_outer_loop(ptr %p, ptr %q, i64 %n) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 2, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @next_element_written_later_in_the_lap(
; CHECK: loop:
; CHECK: %v = load
define void @next_element_written_later_in_the_lap(ptr %q, ptr %a, i64 %n) {
entry:
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %there = getelementptr inbounds i8, ptr %here, i64 4
  %w = load i32, ptr %there
  %v = load i32, ptr %here
  %sum = add i32 %v, %w
  store i32 %sum, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @extended_past_a_word(
; CHECK: ret i128 {{%v|-1}}
define i128 @extended_past_a_word() {
  %v = sext i64 -1 to i128
  ret i128 %v
}

; CHECK-LABEL: @only_on_the_first_lap(
; CHECK: load
define void @only_on_the_first_lap(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %later = phi i1 [ false, %entry ], [ true, %join ]
  br i1 %later, label %then, label %join
then:
  %v = load i32, ptr %p
  %new = add i32 %v, 1
  store i32 %new, ptr %p
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @first_lap_is_ruled_out(
; CHECK: load
define void @first_lap_is_ruled_out(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %later = phi i1 [ false, %entry ], [ true, %join ]
  br i1 %later, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @unknown()
declare void @take(ptr)
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = !{i32 0, i32 10}
