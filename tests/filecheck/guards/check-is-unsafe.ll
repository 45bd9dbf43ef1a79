; The run-time check is frozen, reads only what is readable, and leaves scopes that hold for one run
; of the copy.
; RUN: jettison opt --passes=version -S %s | FileCheck %s

; CHECK-LABEL: @scope_is_declared(
; CHECK: noalias.scope.decl
define void @scope_is_declared(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %new, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @frozen(
; CHECK: freeze i64 %n
define void @frozen(ptr %p, ptr %a, i64 %n) {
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

; CHECK-LABEL: @scopes_are_renewed(
; CHECK: noalias.scope.decl(metadata [[ONE:![0-9]+]])
; CHECK-NOT: noalias.scope.decl(metadata [[ONE]])
; CHECK: ret void
define void @scopes_are_renewed(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @retraced_condition_is_frozen(
; CHECK: freeze i1 %c
define void @retraced_condition_is_frozen(ptr %p, ptr %a, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  br i1 %c, label %exit, label %stay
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

; CHECK-LABEL: @field_beside_is_on_one_page(
; CHECK: and i64 %{{.*}}, 4095
define void @field_beside_is_on_one_page(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %second = getelementptr inbounds i8, ptr %p, i64 4
  %w = load i32, ptr %second
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  %sum = add i32 %w, %got
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @field_beside_may_be_another_object(
; CHECK-NOT: 4095
; CHECK: ret void
define void @field_beside_may_be_another_object(ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %second = getelementptr i8, ptr %p, i64 4
  %w = load i32, ptr %second
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  %sum = add i32 %w, %got
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @field_beside_lies_before(
; CHECK-NOT: 4095
; CHECK: ret void
define void @field_beside_lies_before(ptr %q, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %second = getelementptr inbounds i8, ptr %q, i64 4
  %w = load i32, ptr %second
  %p = getelementptr i8, ptr %q, i64 -4
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  %sum = add i32 %w, %got
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @field_beside_is_at_an_index(
; CHECK-NOT: 4095
; CHECK: ret void
define void @field_beside_is_at_an_index(ptr %q, ptr %a, i64 %n, i64 %k) {
entry:
  %p = getelementptr i8, ptr %q, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %second = getelementptr inbounds [1 x i8], ptr %q, i64 %k, i64 4
  %w = load i32, ptr %second
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  %sum = add i32 %w, %got
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @earlier_load_may_be_poison(
; CHECK-NOT: store i32 %early
; CHECK: ret void
define void @earlier_load_may_be_poison(ptr %p, ptr %a, i64 %n) {
entry:
  %early = load i32, ptr %p, !range !1
  call void @use(i32 %early)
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

; CHECK-LABEL: @earlier_load_may_have_had_another_type(
; CHECK-NOT: store i32 %early
; CHECK: ret void
define void @earlier_load_may_have_had_another_type(ptr %p, ptr %q, ptr %a, i64 %n) {
entry:
  %early = load i32, ptr %p, !tbaa !2
  store float 1.0, ptr %q, !tbaa !3
  call void @use(i32 %early)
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

; CHECK-LABEL: @division_may_trap(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @division_may_trap(ptr %p, ptr %a, i1 %c, i64 %n, i64 %k, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %v = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  %part = udiv i64 %k, %m
  %index = add i64 %part, %i
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 %v, ptr %at
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @retraced_condition_is_overwritten(
; CHECK: store i32
; CHECK-NOT: store i32
; CHECK: ret void
define void @retraced_condition_is_overwritten(ptr noalias %q, ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  call void @llvm.memset(ptr %q, i8 1, i64 1, i1 false)
  %flag = load i8, ptr %q
  %stop = icmp ne i8 %flag, 0
  br i1 %stop, label %exit, label %stay, !prof !4
stay:
  %v = load i32, ptr %p
  %u = load i32, ptr %p
  %w = load i32, ptr %p
  %two = add i32 %v, %u
  %three = add i32 %two, %w
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %three, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @exit_inside_a_branch(
; CHECK: freeze i1 %d
define void @exit_inside_a_branch(ptr %p, ptr %a, i1 %c, i1 %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  br i1 %d, label %exit, label %stay
stay:
  br label %join
join:
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @earlier_load_is_from_another_lap(
; CHECK-NOT: store i32 %early
; CHECK: ret void
define void @earlier_load_is_from_another_lap(ptr %p, ptr %a, i64 %n) {
entry:
  %early = load i32, ptr %p
  call void @use(i32 %early)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %a, i64 %i2
  store i32 %v, ptr %at
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  call void @unknown()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @load_under_a_switch(
; CHECK-NOT: load
; CHECK: switch
define void @load_under_a_switch(ptr %p, ptr %a, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  switch i32 %x, label %then [ i32 0, label %join ], !prof !11
then:
  %v = load i32, ptr %p
  %w = load i32, ptr %p
  %sum = add i32 %v, %w
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %sum, %then ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %got, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Whether the first store changes %flag cannot be told from addresses in two spaces.
; CHECK-LABEL: @condition_is_in_another_address_space(
; CHECK-NOT: load
; CHECK: store
define void @condition_is_in_another_address_space(ptr addrspace(1) %flags, ptr %p, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  %cursor = phi ptr addrspace(1) [ %flags, %entry ], [ %ahead, %stay ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %flag = load i1, ptr addrspace(1) %cursor
  br i1 %flag, label %exit, label %stay, !prof !4
stay:
  %v = load i32, ptr %p
  %w = load i32, ptr %p
  %sum = add i32 %v, %w
  store i32 %sum, ptr %at
  %ahead = getelementptr i8, ptr addrspace(1) %cursor, i64 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The scope parts the load from the store to %a in the same lap only.
; CHECK-LABEL: @scope_holds_for_one_lap(
; CHECK: freeze ptr %a
define void @scope_holds_for_one_lap(ptr %p, ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %at, !noalias !0
  %there = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %v, ptr %there
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Any lap of the inner loop may set the flag that keeps %p from being read.
; CHECK-LABEL: @inner_loop_changes_the_condition(
; CHECK-NOT: load i32
; CHECK: store
define void @inner_loop_changes_the_condition(ptr %p, ptr %q, ptr %a, ptr %b, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %at = getelementptr i8, ptr %a, i64 %i2
  store i8 1, ptr %at
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %flag = load i8, ptr %q
  %set = icmp ne i8 %flag, 0
  br i1 %set, label %exit, label %stay, !prof !4
stay:
  br label %inner
inner:
  %j = phi i64 [ 0, %stay ], [ %ahead, %inner ]
  %v = load i32, ptr %p
  %there = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %v, ptr %there
  %ahead = add nuw nsw i64 %j, 1
  %again = icmp ult i64 %ahead, %m
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @unknown()
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = !{!5}
!1 = !{i32 0, i32 10}
!2 = !{!6, !6, i64 0}
!3 = !{!7, !7, i64 0}
!4 = !{!"branch_weights", i32 1, i32 1000}
!5 = distinct !{!5, !8}
!6 = !{!"int", !9}
!7 = !{!"float", !9}
!8 = distinct !{!8}
!9 = !{!"char", !10}
!10 = !{!"types"}
!11 = !{!"branch_weights", i32 1000, i32 1}
