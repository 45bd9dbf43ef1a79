; The run-time check covers a narrow index that wraps, or that is extended in another way than it
; counts.
; options: passes=version
; expect: load <= 12000000

@count = constant i32 17
@kernels = constant [17 x ptr] [
  ptr @kernel_counts_up,
  ptr @kernel_counts_down,
  ptr @kernel_adds_an_offset,
  ptr @kernel_negative_as_unsigned,
  ptr @kernel_fixed_and_unsigned,
  ptr @kernel_constant_and_unsigned,
  ptr @kernel_extended_twice,
  ptr @kernel_overlapping_bits,
  ptr @kernel_overlapping_high_bits,
  ptr @kernel_steps_by_or,
  ptr @kernel_complemented,
  ptr @kernel_some_bits_flipped,
  ptr @kernel_truncated_address,
  ptr @kernel_neighbour_wraps,
  ptr @kernel_wraps_for_sure,
  ptr @kernel_uneven_steps,
  ptr @kernel_unsigned_leap
]

define i32 @kernel_counts_up(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ %m, %entry ], [ %ahead, %loop ]
  %ahead = add i8 %j, 1
  %index = zext i8 %j to i64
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

define i32 @kernel_counts_down(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ %m, %entry ], [ %ahead, %loop ]
  %ahead = add i8 %j, -1
  %index = zext i8 %j to i64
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

define i32 @kernel_adds_an_offset(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ 0, %entry ], [ %ahead, %loop ]
  %ahead = add nuw nsw i8 %j, 1
  %moved = add i8 %j, %m
  %index = zext i8 %moved to i64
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

define i32 @kernel_negative_as_unsigned(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ -120, %entry ], [ %ahead, %loop ]
  %ahead = add nsw i8 %j, 1
  %index = zext i8 %j to i64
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

define i32 @kernel_fixed_and_unsigned(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %start = zext i8 %m to i64
  %index = add i64 %start, %i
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

define i32 @kernel_constant_and_unsigned(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %start = zext i8 -56 to i64
  %index = add i64 %start, %i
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

define i32 @kernel_extended_twice(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ -120, %entry ], [ %ahead, %loop ]
  %ahead = add nsw i8 %j, 1
  %half = sext i8 %j to i16
  %index = zext i16 %half to i64
  %base = getelementptr i8, ptr %a, i64 -65300
  %at = getelementptr i8, ptr %base, i64 %index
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

define i32 @kernel_overlapping_bits(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %mask = zext i8 %m to i64
  %index = or i64 %i, %mask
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

define i32 @kernel_overlapping_high_bits(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %low = add i64 %i, -150
  %index = or i64 %low, -3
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

define i32 @kernel_steps_by_or(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ -100, %entry ], [ %ahead, %loop ]
  %ahead = or i64 %j, -3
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

define i32 @kernel_complemented(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ 0, %entry ], [ %ahead, %loop ]
  %ahead = add nuw nsw i8 %j, 1
  %flipped = xor i8 %j, -1
  %index = zext i8 %flipped to i64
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

define i32 @kernel_some_bits_flipped(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %index = xor i64 %i, 64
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

define i32 @kernel_truncated_address(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %here = getelementptr i8, ptr %a, i64 %i
  %bits = ptrtoint ptr %here to i8
  %index = zext i8 %bits to i64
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

define i32 @kernel_neighbour_wraps(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %low = and i8 %m, 1
  %start = or i8 %low, -106
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ %start, %entry ], [ %ahead, %loop ]
  %ahead = add nuw i8 %j, 1
  %near = zext i8 %j to i64
  %first = getelementptr i8, ptr %a, i64 %near
  store i8 1, ptr %first
  %moved = add i8 %j, 8
  %index = zext i8 %moved to i64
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

define i32 @kernel_wraps_for_sure(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ -6, %entry ], [ %ahead, %loop ]
  %ahead = add i8 %j, 1
  %index = zext i8 %j to i64
  %at = getelementptr i8, ptr %a, i64 %index
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %more = icmp ult i64 %i, 100
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_uneven_steps(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ %m, %entry ], [ %ahead, %loop ]
  %odd = trunc i64 %i to i1
  %step = select i1 %odd, i8 1, i8 2
  %ahead = add i8 %j, %step
  %index = zext i8 %j to i64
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

define i32 @kernel_unsigned_leap(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i8 [ 0, %entry ], [ %ahead, %loop ]
  %now = icmp eq i64 %i, 5
  %step = select i1 %now, i8 -56, i8 0
  %ahead = add nuw i8 %j, %step
  %index = zext i8 %j to i64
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
