; The run-time check bounds the laps of a loop only by tests that are sure to end it.
; options: passes=version
; expect: load <= 9000000

@count = constant i32 16
@kernels = constant [16 x ptr] [
  ptr @kernel_inclusive,
  ptr @kernel_step_leaves_a_remainder,
  ptr @kernel_bound_is_negative,
  ptr @kernel_either_holds,
  ptr @kernel_either_holds_as_select,
  ptr @kernel_both_must_fail,
  ptr @kernel_both_must_fail_as_select,
  ptr @kernel_exit_on_some_laps,
  ptr @kernel_exit_may_go_round,
  ptr @kernel_test_is_no_exit,
  ptr @kernel_exit_may_be_called_off,
  ptr @kernel_bound_recedes,
  ptr @kernel_steps_over_its_bound,
  ptr @kernel_bound_is_the_largest_number,
  ptr @kernel_tested_counter_wraps,
  ptr @kernel_gap_widens
]

define i32 @kernel_inclusive(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %more = icmp sle i64 %i, %n
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_step_leaves_a_remainder(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %limit = add i64 %n, 150
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %loop ]
  %ahead = add i64 %j, 3
  %at = getelementptr i8, ptr %a, i64 %j
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %more = icmp slt i64 %j, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_bound_is_negative(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %limit = sdiv i64 %n, -100
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %more = icmp slt i64 %i, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_either_holds(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %young = icmp ult i64 %i, 80
  %below = icmp ult i64 %i, %n
  %more = or i1 %young, %below
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_either_holds_as_select(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %young = icmp ult i64 %i, 80
  %below = icmp ult i64 %i, %n
  %more = select i1 %young, i1 true, i1 %below
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_both_must_fail(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %old = icmp uge i64 %i, 80
  %past = icmp uge i64 %i, %n
  %done = and i1 %old, %past
  br i1 %done, label %out, label %stay
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_both_must_fail_as_select(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %old = icmp uge i64 %i, 80
  %past = icmp uge i64 %i, %n
  %done = select i1 %old, i1 %past, i1 false
  br i1 %done, label %out, label %stay
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_exit_on_some_laps(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %odd = trunc i8 %m to i1
  br i1 %odd, label %then, label %join
then:
  %old = icmp uge i64 %i, 80
  br i1 %old, label %out, label %stay
stay:
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_exit_may_go_round(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ], [ %next, %late ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ], [ %sum, %late ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %next = add i64 %i, 1
  %young = icmp ult i64 %i, 80
  br i1 %young, label %loop, label %late
late:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_test_is_no_exit(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %old = icmp uge i64 %i, 80
  br i1 %old, label %then, label %join
then:
  store i8 2, ptr %a
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_exit_may_be_called_off(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %old = icmp uge i64 %i, 80
  br i1 %old, label %maybe, label %stay
maybe:
  %odd = trunc i8 %m to i1
  br i1 %odd, label %stay, label %leave
leave:
  br label %out
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_bound_recedes(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %slack = lshr i64 %i, 2
  %limit = add i64 %slack, 80
  %more = icmp slt i64 %i, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_steps_over_its_bound(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %limit = add i64 %n, 60
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %stay ]
  %ahead = add i64 %j, 2
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %square = mul i64 %i, %i
  %within = icmp ult i64 %square, 10609
  br i1 %within, label %stay, label %out
stay:
  %more = icmp ne i64 %j, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_bound_is_the_largest_number(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %limit = sdiv i64 %n, -100
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %j = phi i64 [ -80, %entry ], [ %ahead, %stay ]
  %ahead = add i64 %j, 1
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %square = mul i64 %i, %i
  %within = icmp ult i64 %square, 10609
  br i1 %within, label %stay, label %out
stay:
  %more = icmp ule i64 %j, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_tested_counter_wraps(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %limit = or i8 %m, -2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %j = phi i8 [ -80, %entry ], [ %ahead, %stay ]
  %ahead = add i8 %j, 1
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %square = mul i64 %i, %i
  %within = icmp ult i64 %square, 10609
  br i1 %within, label %stay, label %out
stay:
  %more = icmp ule i8 %j, %limit
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_gap_widens(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %falling = sub nsw i64 0, %i
  %below = icmp slt i64 %falling, 60
  br i1 %below, label %stay, label %out
out:
  br label %done
stay:
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %done
done:
  %result = phi i32 [ 0, %out ], [ %sum, %exit ]
  ret i32 %result
}
