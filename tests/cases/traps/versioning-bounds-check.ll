; A bounds check leaves the fast loop only if the run-time check shows that it passes on every lap.
; options: passes=version
; expect: load <= 750000

@count = constant i32 4
@kernels = constant [4 x ptr] [
  ptr @kernel_bounds_check,
  ptr @kernel_two_conditions,
  ptr @kernel_index_starts_below_zero,
  ptr @kernel_between_two_ends
]

define i32 @kernel_bounds_check(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %extra = and i8 %m, 1
  %odd = zext i8 %extra to i64
  %length = add i64 %odd, 100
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
  %fits = icmp ult i64 %i, %length
  br i1 %fits, label %stay, label %fail, !prof !0
fail:
  call void @fail(i64 %i)
  unreachable
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_two_conditions(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %extra = and i8 %m, 1
  %odd = zext i8 %extra to i64
  %length = add i64 %odd, 100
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
  %below = icmp ult i64 %i, %length
  %square = mul i64 %i, %i
  %lucky = icmp ne i64 %square, 900
  %fits = and i1 %below, %lucky
  br i1 %fits, label %stay, label %fail, !prof !0
fail:
  call void @fail(i64 %i)
  unreachable
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @kernel_index_starts_below_zero(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %extra = and i8 %m, 1
  %odd = zext i8 %extra to i64
  %length = add i64 %odd, 100
  %start = sub i64 0, %odd
  %far = add i64 %length, 50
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
  %index = add i64 %i, %start
  %fits = icmp ult i64 %index, %far
  br i1 %fits, label %stay, label %fail, !prof !0
fail:
  call void @fail(i64 %i)
  unreachable
stay:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

; The bounds check follows one end of the loop, but runs on the last lap, which the other ends.
define i32 @kernel_between_two_ends(ptr %a, ptr %cell, i64 %n, i8 %m) {
entry:
  %far = add i64 %n, 1000
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %fine ]
  %total = phi i32 [ 0, %entry ], [ %sum, %fine ]
  %over = icmp uge i64 %i, %far
  br i1 %over, label %exit, label %stay
stay:
  %fits = icmp ult i64 %i, 100
  br i1 %fits, label %fine, label %failed
failed:
  call void @fail(i64 %i)
  unreachable
fine:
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
  %result = phi i32 [ %total, %loop ], [ %sum, %fine ]
  ret i32 %result
}

declare void @fail(i64) cold noreturn

!0 = !{!"branch_weights", i32 1000, i32 1}
