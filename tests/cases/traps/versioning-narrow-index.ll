; The run-time check covers a narrow index that wraps, or that is extended in another way than it
; counts.
; options: passes=version
; expect: load <= 17200000

@count = constant i32 21
@kernels = constant [21 x ptr] [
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
  ptr @kernel_unsigned_leap,
  ptr @kernel_address_is_fixed_until_it_wraps,
  ptr @kernel_field_beside_has_wrapped,
  ptr @kernel_same_address_has_wrapped,
  ptr @kernel_store_beside_wraps_onto_it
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

define i32 @kernel_address_is_fixed_until_it_wraps(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %table = alloca [512 x i8]
  call void @llvm.memset.p0.i64(ptr %table, i8 0, i64 256, i1 false)
  %high = getelementptr i8, ptr %table, i64 256
  call void @llvm.memset.p0.i64(ptr %high, i8 5, i64 256, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %result, %loop ]
  %j = phi i8 [ %m, %entry ], [ %ahead, %loop ]
  %ahead = add i8 %j, 1
  %long = zext i8 %j to i64
  %index = sub i64 %long, %i
  %slot = getelementptr i8, ptr %high, i64 %index
  %found = load i8, ptr %slot
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %extra = zext i8 %found to i32
  %result = add i32 %sum, %extra
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %result
}

define i32 @kernel_field_beside_has_wrapped(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  store i8 9, ptr %cell
  call void @barrier()
  %offset = zext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %result, %join ]
  %j = phi i8 [ 100, %entry ], [ %ahead, %join ]
  %ahead = add nuw i8 %j, 1
  %moved = add i8 %j, %m
  %long = zext i8 %moved to i64
  %lap = zext i8 %j to i64
  %rest = sub i64 %long, %lap
  %index = sub i64 %rest, %offset
  %base = getelementptr i8, ptr %cell, i64 %index
  %beside = getelementptr inbounds i8, ptr %base, i64 4
  %other = load i8, ptr %beside
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %wanted = icmp ne i64 %i, 7
  br i1 %wanted, label %then, label %join, !prof !0
then:
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  br label %join
join:
  %result = phi i32 [ %total, %loop ], [ %sum, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %result
}

define i32 @kernel_same_address_has_wrapped(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  store i8 9, ptr %cell
  call void @barrier()
  %offset = zext i8 %m to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %result, %join ]
  %j = phi i8 [ 100, %entry ], [ %ahead, %join ]
  %ahead = add nuw i8 %j, 1
  %moved = add i8 %j, %m
  %long = zext i8 %moved to i64
  %lap = zext i8 %j to i64
  %rest = sub i64 %long, %lap
  %index = sub i64 %rest, %offset
  %same = getelementptr i8, ptr %cell, i64 %index
  %other = load i8, ptr %same
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %wanted = icmp ne i64 %i, 7
  br i1 %wanted, label %then, label %join, !prof !0
then:
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  br label %join
join:
  %result = phi i32 [ %total, %loop ], [ %sum, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %result
}

; %written is 32 bytes past %own only until %j wraps. The load beside it draws it into a group.
define i32 @kernel_store_beside_wraps_onto_it(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %local = alloca [256 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 256, i1 false)
  %own = getelementptr i8, ptr %local, i64 128
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  %before = phi i32 [ 0, %entry ], [ %result, %exit2 ]
  %j = phi i5 [ 0, %entry ], [ %ahead, %exit2 ]
  %ahead = add i5 %j, 1
  %long = zext i5 %j to i64
  %index = sub i64 %long, %i
  %base = getelementptr i8, ptr %own, i64 %index
  %written = getelementptr i8, ptr %base, i64 32
  %read = getelementptr i8, ptr %base, i64 36
  store i8 3, ptr %written
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %join ]
  %total = phi i32 [ %before, %loop ], [ %result, %join ]
  %odd = trunc i64 %i2 to i1
  br i1 %odd, label %then, label %join
then:
  %other = load i8, ptr %read
  br label %join
join:
  %kept = load i8, ptr %own
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %extra = zext i8 %kept to i32
  %result = add i32 %sum, %extra
  %more2 = icmp eq i64 %i2, 0
  %next2 = add nuw nsw i64 %i2, 1
  br i1 %more2, label %loop2, label %exit2
exit2:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %result
}

declare void @barrier()

!0 = !{!"branch_weights", i32 1000, i32 1}
