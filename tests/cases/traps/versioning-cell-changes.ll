; The run-time check assumes of a location in memory only what the loop and the code before it keep
; true.
; options: passes=version
; expect: load <= 22500000

@count = constant i32 11
@kernels = constant [11 x ptr] [
  ptr @kernel_cursor_is_sometimes_reset,
  ptr @kernel_cursor_sometimes_moves,
  ptr @kernel_cursor_is_reset_outside,
  ptr @kernel_fixed_store_hits_it,
  ptr @kernel_store_is_checked_against_others,
  ptr @kernel_earlier_load_is_outdated,
  ptr @kernel_cell_is_partly_written,
  ptr @kernel_offset_is_written_in_part,
  ptr @kernel_variable_does_not_mirror_it,
  ptr @kernel_cursor_is_given_up,
  ptr @kernel_cursor_passes_it_a_lap_earlier
]

define i32 @kernel_cursor_is_sometimes_reset(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  store i64 -200, ptr %len
  call void @barrier()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %late = icmp ugt i64 %i, 20
  br i1 %late, label %then, label %join
then:
  store i64 0, ptr %len
  br label %join
join:
  %j = load i64, ptr %len
  %index = add i64 %j, %i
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

define i32 @kernel_cursor_sometimes_moves(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  store i64 20, ptr %len
  call void @barrier()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %odd = trunc i64 %i to i1
  %j = load i64, ptr %len
  %ahead = add i64 %j, 1
  br i1 %odd, label %then, label %join
then:
  store i64 %ahead, ptr %len
  br label %join
join:
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %more = icmp slt i64 %j, %n
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_cursor_is_reset_outside(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  %outer = phi i32 [ 0, %entry ], [ %sum, %exit2 ]
  store i64 0, ptr %len
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %total = phi i32 [ %outer, %loop ], [ %sum, %loop2 ]
  %j = load i64, ptr %len
  %ahead = add i64 %j, 1
  store i64 %ahead, ptr %len
  %at = getelementptr i8, ptr %a, i64 %j
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %more = icmp ult i64 %i, 12
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_fixed_store_hits_it(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  store ptr %a, ptr %len
  call void @barrier()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %target = load ptr, ptr %len
  store i8 7, ptr %target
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

define i32 @kernel_store_is_checked_against_others(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %zero = udiv i64 %n, 1000
  %array = getelementptr i8, ptr %a, i64 %zero
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %mark = getelementptr i8, ptr %a, i64 -5
  store i8 3, ptr %mark
  %stray = xor i64 %i, %n
  %anywhere = getelementptr i8, ptr %a, i64 %stray
  %ignored = load i8, ptr %anywhere
  %at = getelementptr i8, ptr %array, i64 %i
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

define i32 @kernel_earlier_load_is_outdated(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %early = load i8, ptr %cell
  %before = getelementptr i8, ptr %a, i64 -1
  %changed = add i8 %early, 1
  store i8 %changed, ptr %before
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
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_cell_is_partly_written(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  %low = trunc i64 %i to i32
  %part = getelementptr i8, ptr %cell, i64 1
  store i32 %low, ptr %part, align 1
  store i8 1, ptr %at
  %wide = load i32, ptr %cell, align 1
  %again = load i32, ptr %cell, align 1
  %two = add i32 %wide, %again
  %sum = add i32 %total, %two
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_offset_is_written_in_part(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  store i64 0, ptr %len
  call void @barrier()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = load i64, ptr %len
  %index = add i64 %j, %i
  %at = getelementptr i8, ptr %a, i64 %index
  store i8 100, ptr %len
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

define i32 @kernel_variable_does_not_mirror_it(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %len = getelementptr i8, ptr %a, i64 2000
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  %first = phi i64 [ -50, %entry ], [ %later, %exit2 ]
  %before = phi i32 [ 0, %entry ], [ %sum, %exit2 ]
  store i64 0, ptr %len
  call void @barrier()
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %total = phi i32 [ %before, %loop ], [ %sum, %loop2 ]
  %j = phi i64 [ %first, %loop ], [ %ahead, %loop2 ]
  %old = load i64, ptr %len
  %ahead = add i64 %old, 1
  store i64 %ahead, ptr %len
  %at = getelementptr i8, ptr %a, i64 %j
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %later = add i64 %first, 50
  %more = icmp eq i64 %i, 0
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

; No check can cover the store to %anywhere, so nothing may be assumed of the cursor.
define i32 @kernel_cursor_is_given_up(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %local = alloca [128 x i64]
  store i64 0, ptr %local
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %j = load i64, ptr %local
  %ahead = add i64 %j, 1
  store i64 %ahead, ptr %local
  %x = xor i64 %i, 20
  %anywhere = getelementptr inbounds i64, ptr %local, i64 %x
  store i64 -100, ptr %anywhere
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

; %same is always %own, and never the %below of its own lap.
define i32 @kernel_cursor_passes_it_a_lap_earlier(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %local = alloca [256 x i8]
  %own = getelementptr i8, ptr %local, i64 128
  %top = getelementptr i8, ptr %local, i64 178
  store i8 0, ptr %own
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %result, %join ]
  %cursor = phi ptr [ %top, %entry ], [ %below, %join ]
  %below = getelementptr inbounds i8, ptr %cursor, i64 -1
  store i8 3, ptr %below
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %got = load i8, ptr %cell
  %again = load i8, ptr %cell
  %both = add i8 %got, %again
  %wide = zext i8 %both to i32
  %sum = add i32 %total, %wide
  %passed = icmp uge i64 %i, 50
  br i1 %passed, label %then, label %join
then:
  %back = sub i64 %i, 50
  %same = getelementptr inbounds nuw i8, ptr %cursor, i64 %back
  %kept = load i8, ptr %same
  br label %join
join:
  %found = phi i8 [ 0, %loop ], [ %kept, %then ]
  %extra = zext i8 %found to i32
  %result = add i32 %sum, %extra
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %result
}

declare void @barrier()
