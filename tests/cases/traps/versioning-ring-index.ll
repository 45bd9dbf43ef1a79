; The run-time check takes an index to stay in its ring only if it starts there and wraps at the
; end.
; options: passes=version
; expect: load <= 8300000

@count = constant i32 10
@kernels = constant [10 x ptr] [
  ptr @kernel_ring,
  ptr @kernel_starts_outside,
  ptr @kernel_goes_back_too_far,
  ptr @kernel_steps_over_its_end,
  ptr @kernel_steps_down,
  ptr @kernel_tests_another_value,
  ptr @kernel_wraps_only_once,
  ptr @kernel_two_lengths,
  ptr @kernel_two_lengths_swapped,
  ptr @kernel_wraps_a_value_from_outside
]

define i32 @kernel_ring(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %ahead = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_starts_outside(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  %start = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %start, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %ahead = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_goes_back_too_far(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %ahead = select i1 %round, i64 -30, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_steps_over_its_end(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 3
  %round = icmp eq i64 %onward, %length
  %ahead = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_steps_down(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = sub i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %ahead = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_tests_another_value(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %n, %length
  %ahead = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_wraps_only_once(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %onward = add i64 %i, 1
  %round = icmp eq i64 %onward, %length
  %index = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %index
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
  ret i32 %sum
}

define i32 @kernel_two_lengths(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %wrapped = select i1 %round, i64 0, i64 %onward
  %other = and i64 %i, 127
  %late = icmp ult i64 %i, 80
  %ahead = select i1 %late, i64 %wrapped, i64 %other
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_two_lengths_swapped(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  %some = and i8 %m, 15
  %inside = zext i8 %some to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ %inside, %entry ], [ %ahead, %loop ]
  %onward = add i64 %j, 1
  %round = icmp eq i64 %onward, %length
  %wrapped = select i1 %round, i64 0, i64 %onward
  %other = and i64 %i, 127
  %late = icmp ugt i64 %i, 80
  %ahead = select i1 %late, i64 %other, i64 %wrapped
  %at = getelementptr i8, ptr %a, i64 %j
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
  ret i32 %sum
}

define i32 @kernel_wraps_a_value_from_outside(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %length = udiv i64 %n, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %x = xor i64 %i, 64
  %onward = add i64 %x, 1
  %round = icmp eq i64 %onward, %length
  %index = select i1 %round, i64 0, i64 %onward
  %at = getelementptr i8, ptr %a, i64 %index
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
  ret i32 %sum
}
