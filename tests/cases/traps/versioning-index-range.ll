; The run-time check covers every address of an index that is no simple counter.
; options: passes=version
; expect: load <= 12700000

@count = constant i32 20
@kernels = constant [20 x ptr] [
  ptr @kernel_square,
  ptr @kernel_three_factors,
  ptr @kernel_negative_stride,
  ptr @kernel_starts_elsewhere,
  ptr @kernel_longer_step_first,
  ptr @kernel_longer_step_last,
  ptr @kernel_reset,
  ptr @kernel_steps_first,
  ptr @kernel_moves_before_its_use,
  ptr @kernel_wide_elements,
  ptr @kernel_wide_cell,
  ptr @kernel_masked_and_signed,
  ptr @kernel_any_signed_byte,
  ptr @kernel_tested_afterwards,
  ptr @kernel_test_leaves_nothing,
  ptr @kernel_signed_test,
  ptr @kernel_test_of_another_value,
  ptr @kernel_used_on_the_way_out,
  ptr @kernel_test_is_a_lap_ahead,
  ptr @kernel_steps_of_any_size
]

define i32 @kernel_square(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %index = mul i64 %i, %i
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

define i32 @kernel_three_factors(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %one = udiv i64 %n, 100
  %also = udiv i64 %n, 99
  %three = udiv i64 %n, 33
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %t1 = mul i64 %i, %one
  %t2 = mul i64 %t1, %also
  %index = mul i64 %t2, %three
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

define i32 @kernel_negative_stride(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %stride = sdiv i64 %n, -100
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %index = mul i64 %i, %stride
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

define i32 @kernel_starts_elsewhere(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ -50, %entry ], [ %ahead, %loop ]
  %ahead = add i64 %i, 1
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

define i32 @kernel_longer_step_first(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %join ]
  %odd = trunc i64 %i to i1
  %one = add i64 %j, 5
  br i1 %odd, label %then, label %join
then:
  %other = add i64 %j, 1
  br label %join
join:
  %ahead = phi i64 [ %one, %loop ], [ %other, %then ]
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

define i32 @kernel_longer_step_last(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %join ]
  %odd = trunc i64 %i to i1
  %one = add i64 %j, 1
  br i1 %odd, label %then, label %join
then:
  %other = add i64 %j, 5
  br label %join
join:
  %ahead = phi i64 [ %one, %loop ], [ %other, %then ]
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

define i32 @kernel_reset(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %loop ]
  %now = icmp eq i64 %i, 20
  %onward = add i64 %j, 1
  %ahead = select i1 %now, i64 -100, i64 %onward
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

define i32 @kernel_steps_first(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %loop ]
  %never = icmp eq i64 %i, 777
  %step = select i1 %never, i64 1, i64 2
  %ahead = add i64 %j, %step
  %at = getelementptr i8, ptr %a, i64 %ahead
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

define i32 @kernel_moves_before_its_use(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %join ]
  %moves = icmp ne i64 %i, 777
  br i1 %moves, label %then, label %join
then:
  %moved = add i64 %j, 2
  br label %join
join:
  %ahead = phi i64 [ %j, %loop ], [ %moved, %then ]
  %at = getelementptr i8, ptr %a, i64 %ahead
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

define i32 @kernel_wide_elements(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 16843009, ptr %at, align 1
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

define i32 @kernel_wide_cell(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %wide = load i32, ptr %cell, align 1
  %sum = add i32 %total, %wide
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_masked_and_signed(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %low = trunc i64 %i to i8
  %mixed = mul i8 %low, %low
  %kept = and i8 %mixed, %m
  %index = sext i8 %kept to i64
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

define i32 @kernel_any_signed_byte(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %low = trunc i64 %i to i8
  %mixed = mul i8 %low, %low
  %index = sext i8 %mixed to i64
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

define i32 @kernel_tested_afterwards(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %mask = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %x = xor i64 %i, %mask
  %at = getelementptr i8, ptr %a, i64 %x
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %fits = icmp ult i64 %x, 50
  br i1 %fits, label %stay, label %out
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %out
out:
  ret i32 %sum
}

define i32 @kernel_test_leaves_nothing(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %mask = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %x = xor i64 %i, %mask
  %fits = icmp ult i64 %x, 50
  br i1 %fits, label %then, label %join
then:
  br label %join
join:
  %at = getelementptr i8, ptr %a, i64 %x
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

define i32 @kernel_signed_test(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %mask = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %x = xor i64 %i, %mask
  %fits = icmp slt i64 %x, 50
  br i1 %fits, label %stay, label %out
out:
  ret i32 %total
stay:
  %at = getelementptr i8, ptr %a, i64 %x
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

define i32 @kernel_test_of_another_value(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %mask = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %x = xor i64 %i, %mask
  %y = and i64 %x, %i
  %fits = icmp ult i64 %y, 50
  br i1 %fits, label %stay, label %out
out:
  ret i32 %total
stay:
  %at = getelementptr i8, ptr %a, i64 %x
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

define i32 @kernel_used_on_the_way_out(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %mask = sext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %total = phi i32 [ 0, %entry ], [ %sum, %stay ]
  %x = xor i64 %i, %mask
  %fits = icmp ult i64 %x, 50
  br i1 %fits, label %stay, label %out
out:
  %stray = getelementptr i8, ptr %a, i64 %x
  store i8 1, ptr %stray
  %last = load i8, ptr %cell
  %seen = zext i8 %last to i32
  ret i32 %seen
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
  ret i32 %sum
}

define i32 @kernel_test_is_a_lap_ahead(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %j = phi i64 [ 0, %entry ], [ %x, %join ]
  %x = xor i64 %i, 64
  %fits = icmp ult i64 %x, 50
  br i1 %fits, label %then, label %join
then:
  %at = getelementptr i8, ptr %a, i64 %j
  store i8 1, ptr %at
  br label %join
join:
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

; Nothing bounds the step. Only with a constant number of laps would the largest one fit the check.
define i32 @kernel_steps_of_any_size(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = phi i64 [ 0, %entry ], [ %ahead, %loop ]
  %low = and i64 %i, 1
  %step = sub i64 0, %low
  %ahead = add i64 %j, %step
  %at = getelementptr i8, ptr %a, i64 %j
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
