; A division rises over an inner loop only if that is sure to end.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s

declare void @may_synchronize() nounwind willreturn memory(readwrite, inaccessiblemem: none)

; CHECK-LABEL: @must_progress(
; CHECK: udiv
; CHECK: loop:
define void @must_progress(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @polls_under_a_condition(
; CHECK: after:
; CHECK: udiv
define void @polls_under_a_condition(ptr %p, i1 %c, i1 %d, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  br i1 %d, label %then, label %join
then:
  %flag = load volatile i32, ptr %p
  br label %join
join:
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @holds_a_fence(
; CHECK: after:
; CHECK: udiv
define void @holds_a_fence(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  fence acquire
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @does_io(
; CHECK: after:
; CHECK: udiv
define void @does_io(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  call void @use(i32 %x)
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @synchronizes(
; CHECK: after:
; CHECK: udiv
define void @synchronizes(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  call void @may_synchronize()
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @poll(ptr %p) memory(argmem: readwrite) {
  %flag = load atomic i32, ptr %p monotonic, align 4
  ret void
}

; CHECK-LABEL: @polls_in_a_callee(
; CHECK: after:
; CHECK: udiv
define void @polls_in_a_callee(ptr %p, i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  call void @poll(ptr %p)
  br i1 %c, label %inner, label %after, !llvm.loop !0
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counted(
; CHECK: udiv
; CHECK: loop:
define void @counted(i32 %x, i32 %y, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %ahead, %inner ]
  %ahead = add nuw i64 %j, 2
  %again = icmp ne i64 %ahead, %k
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_wraps(
; CHECK: after:
; CHECK: udiv
define void @counter_wraps(i32 %x, i32 %y, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %ahead, %inner ]
  %ahead = add i64 %j, 2
  %again = icmp ne i64 %ahead, %k
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_stands_still(
; CHECK: after:
; CHECK: udiv
define void @counter_stands_still(i32 %x, i32 %y, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %ahead, %inner ]
  %ahead = add nuw i64 %j, 0
  %again = icmp ne i64 %ahead, %k
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_is_reset(
; CHECK: after:
; CHECK: udiv
define void @counter_is_reset(i32 %x, i32 %y, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %i, %inner ]
  %ahead = add nuw i64 %j, 2
  %again = icmp ne i64 %ahead, %k
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_wraps(
; CHECK: after:
; CHECK: udiv
define void @cursor_wraps(ptr %p, ptr %q, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %at = phi ptr [ %p, %loop ], [ %ahead, %inner ]
  %ahead = getelementptr i8, ptr %at, i64 2
  %again = icmp ne ptr %ahead, %q
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_stands_still(
; CHECK: after:
; CHECK: udiv
define void @cursor_stands_still(ptr %p, ptr %q, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %at = phi ptr [ %p, %loop ], [ %ahead, %inner ]
  %ahead = getelementptr inbounds i8, ptr %at, i64 0
  %again = icmp ne ptr %ahead, %q
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_may_stand_still(
; CHECK: after:
; CHECK: udiv
define void @cursor_may_stand_still(ptr %p, ptr %q, i32 %x, i32 %y, i64 %n, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %at = phi ptr [ %p, %loop ], [ %ahead, %inner ]
  %ahead = getelementptr inbounds [1 x i8], ptr %at, i64 %k, i64 1
  %again = icmp ne ptr %ahead, %q
  br i1 %again, label %inner, label %after
after:
  %v = udiv i32 %x, %y
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
