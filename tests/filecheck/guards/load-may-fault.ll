; A load under a condition leaves its loop only if its address is still readable before the loop.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s

declare void @may_synchronize() nounwind willreturn nofree
declare void @may_free() nounwind willreturn nosync
declare void @does_neither() nounwind willreturn nofree nosync
declare ptr @find(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: @readable(
; CHECK: load
; CHECK: loop:
define void @readable(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @does_neither()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed(
; CHECK: loop:
; CHECK: load
define void @freed(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @free(ptr %p)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_by_a_callee(
; CHECK: loop:
; CHECK: load
define void @freed_by_a_callee(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @may_free()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_by_another_thread(
; CHECK: loop:
; CHECK: load
define void @freed_by_another_thread(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @may_synchronize()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_behind_a_fence(
; CHECK: loop:
; CHECK: load
define void @freed_behind_a_fence(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  fence seq_cst
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_on_an_earlier_lap(
; CHECK: loop2:
; CHECK: load
define void @freed_on_an_earlier_lap(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  call void @may_free()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_though_invariant(
; CHECK: loop:
; CHECK: load
define void @freed_though_invariant(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @may_free()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p, !invariant.load !0
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_whatever_its_scope(
; CHECK: loop:
; CHECK: load
define void @freed_whatever_its_scope(ptr dereferenceable(4) %p, i1 %c, i64 %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  call void @may_free(), !noalias !1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !1
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stack_restored(
; CHECK: loop:
; CHECK: load
define void @stack_restored(i1 %c, i1 %d, i64 %n) {
  br i1 %d, label %grow, label %done
grow:
  %top = call ptr @llvm.stacksave()
  %p = alloca i32
  call void @llvm.stackrestore(ptr %top)
  br label %loop
loop:
  %i = phi i64 [ 0, %grow ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
done:
  ret void
}

; CHECK-LABEL: @stack_restored_after_a_branch(
; CHECK: loop:
; CHECK: load
define void @stack_restored_after_a_branch(i1 %c, i1 %d, i64 %n) {
  br i1 %d, label %then, label %join
then:
  call void @does_neither()
  br label %join
join:
  %top = call ptr @llvm.stacksave()
  %p = alloca i32
  call void @llvm.stackrestore(ptr %top)
  br label %loop
loop:
  %i = phi i64 [ 0, %join ], [ %next, %join2 ]
  br i1 %c, label %then2, label %join2
then2:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join2
join2:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_have_no_elements(
; CHECK: loop:
; CHECK: load
define void @may_have_no_elements(i1 %c, i64 %n, i64 %k) {
entry:
  %p = alloca i32, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @step_may_be_poison(
; CHECK: loop:
; CHECK: load
define void @step_may_be_poison(ptr dereferenceable(8) %q, i1 %c, i64 %n) {
entry:
  %far = getelementptr inbounds i8, ptr %q, i64 100
  %p = getelementptr inbounds i8, ptr %far, i64 -96
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK: loop:
; CHECK: load
define void @sanitized(ptr dereferenceable(4) %p, i1 %c, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @promise_held_under_the_condition(
; CHECK: loop:
; CHECK: load
define void @promise_held_under_the_condition(i1 %c, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %p = call dereferenceable(4) ptr @find(i32 %x)
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @call_loses_its_promise(
; CHECK: call i32 @harmless(i32 %x)
; CHECK: loop:
define void @call_loses_its_promise(i1 %c, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = call noundef i32 @harmless(i32 noundef %x)
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare i32 @harmless(i32) nounwind willreturn speculatable memory(none)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)

!0 = !{}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
