; Loop hints, garbage collectors and code that must not be copied keep a loop as it is.
; RUN: jettison opt -S %s | FileCheck %s

declare i32 @only_once(i32) noduplicate nounwind willreturn speculatable memory(none)
@label = global ptr blockaddress(@address_taken, %then)
@branch_label = global ptr blockaddress(@invariant_branch_with_an_address, %then)

; CHECK-LABEL: @no_hoisting(
; CHECK: loop:
; CHECK: load
define void @no_hoisting(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @no_hoisting_of_a_branch(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @no_hoisting_of_a_branch(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = udiv i32 %x, %y
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  call void @use(i32 %got)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @no_sinking(
; CHECK: load
; CHECK: br i1 %more
define i32 @no_sinking(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 %v
}

; CHECK-LABEL: @no_promotion(
; CHECK: store
; CHECK: br i1 %more
define void @no_promotion(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @no_carrying(
; CHECK: loop:
; CHECK: %v = load
define void @no_carrying(ptr noalias %out, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @no_carrying_unless_forced(
; CHECK: loop:
; CHECK: %v = load
define void @no_carrying_unless_forced(ptr noalias %out, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  store i32 %sum, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

; CHECK-LABEL: @no_versioning(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @no_versioning(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @no_versioning_unless_forced(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @no_versioning_unless_forced(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @sanitized(ptr %p, ptr %a, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @collected(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @collected(ptr %p, ptr %a, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @another_space(
; CHECK: store i32
; CHECK-NOT: store i32
; CHECK: ret void
define void @another_space(ptr addrspace(1) %far, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr addrspace(1) %far
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @noduplicate(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @noduplicate(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %w = call i32 @only_once(i32 %v)
  store i32 %w, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @address_taken(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @address_taken(ptr %p, ptr %a, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  br i1 %c, label %then, label %join
then:
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @first_use(
; CHECK: store
; CHECK: store
; CHECK: ret void
define void @first_use(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %low = trunc i64 %i to i32
  %w = add i32 %low, 1
  %bad = icmp eq i32 %w, %x
  br i1 %bad, label %exit, label %stay
stay:
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @first_use_and_noduplicate(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @first_use_and_noduplicate(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %low = trunc i64 %i to i32
  %w = call i32 @only_once(i32 %low)
  %bad = icmp eq i32 %w, %x
  br i1 %bad, label %exit, label %stay
stay:
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @first_use_and_a_scope(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @first_use_and_a_scope(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %low = trunc i64 %i to i32
  %w = add i32 %low, 1
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %bad = icmp eq i32 %w, %x
  br i1 %bad, label %exit, label %stay
stay:
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @split(
; CHECK: getelementptr
; CHECK: getelementptr
; CHECK: ret void
define void @split(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %due = icmp eq i32 %new, %x
  br i1 %due, label %then, label %join, !prof !3
then:
  call void @unknown()
  br label %join
join:
  %w = add i32 %new, 1
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @split_and_noduplicate(
; CHECK: @only_once
; CHECK-NOT: @only_once
; CHECK: ret void
define void @split_and_noduplicate(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %due = icmp eq i32 %new, %x
  br i1 %due, label %then, label %join, !prof !3
then:
  call void @unknown()
  br label %join
join:
  %w = call i32 @only_once(i32 %new)
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @invariant_branch_with_an_address(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @invariant_branch_with_an_address(i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = udiv i32 %x, %y
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  call void @use(i32 %got)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @versioned(
; CHECK: store
; CHECK: store
; CHECK: ret void
define void @versioned(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @split_and_a_scope(
; CHECK: noalias.scope.decl
; CHECK-NOT: noalias.scope.decl
; CHECK: ret void
define void @split_and_a_scope(ptr noalias %a, ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %due = icmp eq i32 %new, %x
  br i1 %due, label %then, label %join, !prof !3
then:
  call void @unknown()
  br label %join
join:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %new, ptr %at, !alias.scope !2
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @split_under_a_collector(
; CHECK: icmp ult
; CHECK-NOT: icmp ult
; CHECK: ret void
define void @split_under_a_collector(ptr noalias %a, ptr %p, i32 %x, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %object = phi ptr addrspace(1) [ null, %entry ], [ %later, %join ]
  %later = getelementptr i8, ptr addrspace(1) %object, i64 1
  call void @use_pointer(ptr addrspace(1) %later)
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %due = icmp eq i32 %new, %x
  br i1 %due, label %then, label %join, !prof !3
then:
  call void @unknown()
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Splitting gives a counted loop inside one that may go round for ever, so the division stays below.
; CHECK-LABEL: @split_loop_starts_again(
; CHECK: call void @fill
; CHECK: sdiv
define void @split_loop_starts_again(ptr %p, ptr %q, i1 %c, i32 %x, i32 %y, i64 %n) {
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ 0, %rare ], [ %next, %common ]
  %v = load i32, ptr %p
  %seldom = icmp eq i32 %v, 0
  br i1 %seldom, label %rare, label %common, !prof !3
rare:
  call void @fill(ptr %q)
  br label %loop
common:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %latch
latch:
  %ratio = sdiv i32 %x, %y
  call void @use(i32 %ratio)
  br i1 %c, label %outer, label %done
done:
  ret void
}

; CHECK-LABEL: @rare_arm_rejoins_in_two_places(
; CHECK: {{^}}loop:
; CHECK: load
define i32 @rare_arm_rejoins_in_two_places(ptr %p, i1 %c, i1 %d, i1 %e, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %sum, %latch ]
  %v = load i32, ptr %p
  br i1 %c, label %rare, label %common, !prof !3
rare:
  call void @unknown()
  br i1 %d, label %one, label %two
common:
  br i1 %e, label %one, label %two
one:
  %once = add i32 %total, %v
  br label %latch
two:
  %less = sub i32 %total, %v
  br label %latch
latch:
  %sum = phi i32 [ %once, %one ], [ %less, %two ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

; Without its constant branches, only the cycle itself would lead into the cycle.
; CHECK-LABEL: @irreducible_loop_is_never_entered(
; CHECK: br i1 true
define void @irreducible_loop_is_never_entered(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br i1 true, label %done, label %one
right:
  br i1 true, label %done, label %two
one:
  %u = phi i32 [ 1, %left ], [ %w, %two ]
  call void @use(i32 %u)
  br label %two
two:
  %w = phi i32 [ 2, %right ], [ %u, %one ]
  call void @use(i32 %w)
  br i1 false, label %one, label %done
done:
  ret void
}

declare void @unknown()
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @use_pointer(ptr addrspace(1)) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @fill(ptr captures(none)) nounwind willreturn nosync nocallback memory(argmem: write)

!0 = distinct !{!0, !{!"llvm.licm.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.disable_nonforced"}}
!2 = !{!4}
!3 = !{!"branch_weights", i32 1, i32 1000}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
