; Pruning leaves loops in shapes that reading never gives: an arm that no longer goes round, code on
; the only way round, or ways round that are out of order.
; RUN: jettison opt --passes=forward,prune,dead-stores -S %s | FileCheck %s

; CHECK-LABEL: @fill_is_overwritten(
; CHECK-NOT: store i32 0
; CHECK: store i32 1
define void @fill_is_overwritten(ptr %a, i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %next, %early ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  br i1 false, label %early, label %latch
early:
  br label %first
latch:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %ahead, %second ]
  %there = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 1, ptr %there
  %ahead = add nuw nsw i64 %j, 1
  %again = icmp ult i64 %ahead, %n
  br i1 %again, label %second, label %done
done:
  ret void
}

; Pruning puts the earlier way round behind the one at the bottom in the loop's list.
; CHECK-LABEL: @first_fill_has_another_way_round(
; CHECK: store i32 0
define void @first_fill_has_another_way_round(ptr %a, i64 %n, i64 %m) mustprogress {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %next, %early ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %further = icmp ult i64 %next, %m
  br i1 %further, label %early, label %latch
early:
  br i1 true, label %first, label %latch
latch:
  %more = icmp ult i64 %next, %n
  br i1 %more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %ahead, %second ]
  %there = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 1, ptr %there
  %ahead = add nuw nsw i64 %j, 1
  %again = icmp ult i64 %ahead, %n
  br i1 %again, label %second, label %done
done:
  ret void
}

; The call is in the outer loop, but no longer leads back to its top.
; CHECK-LABEL: @nest_on_the_way_out(
; CHECK: %v = load
define void @nest_on_the_way_out(ptr %p, i1 %c, i1 %d, i1 %e) {
  store i32 1, ptr %p
  br label %outer
outer:
  br i1 %c, label %middle, label %latch
middle:
  br label %inner
inner:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br i1 %d, label %inner, label %after
after:
  call void @unknown()
  br i1 %e, label %middle, label %leaving
leaving:
  br i1 false, label %latch, label %done
latch:
  call void @use(i32 0)
  br label %outer
done:
  ret void
}

; CHECK-LABEL: @second_fill_throws_on_its_way_round(
; CHECK: store i32 0
define void @second_fill_throws_on_its_way_round(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  br label %second
second:
  %j = phi i64 [ 0, %exit ], [ %ahead, %round ], [ %ahead, %never ]
  %there = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 1, ptr %there
  %ahead = add nuw nsw i64 %j, 1
  %again = icmp ult i64 %ahead, %n
  br i1 %again, label %risky, label %leaving
risky:
  call void @may_throw()
  br i1 true, label %round, label %never
round:
  br label %second
leaving:
  br i1 true, label %done, label %never
never:
  br label %second
done:
  ret void
}

declare void @unknown()
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(none)
