; Scopes part two accesses only until their declaration runs again, and an access that moves out of
; its reach loses them.
; RUN: jettison opt --passes=hoist,forward,promote,carry,sink,dead-stores -S %s | FileCheck %s

; CHECK-LABEL: @declared_before_the_loop(
; CHECK: load
; CHECK: loop:
define void @declared_before_the_loop(ptr dereferenceable(4) %p, ptr %q, i64 %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !alias.scope !0
  store i32 %v, ptr %q, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @declared_in_the_loop(
; CHECK: loop:
; CHECK: load
define void @declared_in_the_loop(ptr dereferenceable(4) %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  br label %join
join:
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 1, ptr %at, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @known_before_the_loop(
; CHECK: loop:
; CHECK: load
define void @known_before_the_loop(ptr %p, ptr %q, i64 %n) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 2, ptr %at, !noalias !0
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stored_on_the_lap_before(
; CHECK: loop:
; CHECK: load
define void @stored_on_the_lap_before(ptr %p, ptr %q, i32 %x, i64 %n) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  br label %join
join:
  store i32 %x, ptr %p
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 2, ptr %at, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @read_on_the_next_lap(
; CHECK: loop:
; CHECK: store i32 %x
define void @read_on_the_next_lap(ptr %p, ptr %q, i1 %c, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load i32, ptr %at, !noalias !0
  call void @use(i32 %v)
  br i1 %c, label %exit, label %stay
stay:
  store i32 %x, ptr %p, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @element_of_the_next_lap(
; CHECK: loop:
; CHECK: %v = load
define void @element_of_the_next_lap(ptr %q, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %there = getelementptr inbounds i8, ptr %here, i64 4
  %v = load i32, ptr %here, !alias.scope !0
  %w = load i32, ptr %there
  %sum = add i32 %v, %w
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 %sum, ptr %at, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @declared_twice(
; CHECK: ret i32 %v{{$}}
define i32 @declared_twice(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !0
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  ret i32 %v
}

; CHECK-LABEL: @hoisted_over_the_declaration(
; CHECK: load i32, ptr %p, align 4{{$}}
; CHECK: loop:
define void @hoisted_over_the_declaration(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @hoisted_over_two_declarations(
; CHECK: load i32, ptr %p, align 4{{$}}
; CHECK: loop:
define void @hoisted_over_two_declarations(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @hoisted_with_its_branch(
; CHECK: load i32, ptr %{{.*}}, align 4{{$}}
define void @hoisted_with_its_branch(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !0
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

; CHECK-LABEL: @sunk(
; CHECK: br i1 %more
; CHECK: load i32, ptr %at, align 4{{$}}
define i32 @sunk(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @promoted(
; CHECK: br i1 %more
; CHECK: store i32 %low, ptr %p, align 4{{$}}
define void @promoted(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @reloaded_above_the_declaration(
; CHECK: load i32, ptr %{{.*}}, align 4{{$}}
define void @reloaded_above_the_declaration(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %at
  br label %join
join:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %at, !alias.scope !0
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @moved_to_an_exit(
; CHECK: store i32 1, ptr %at, align 4{{$}}
define void @moved_to_an_exit(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stay ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %at, !alias.scope !0
  br i1 %c, label %exit, label %stay
stay:
  store i32 2, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @repeated_after_a_write_back(
; CHECK: br i1 %more
; CHECK: store float {{.*}} !tbaa !{{[0-9]+$}}
define void @repeated_after_a_write_back(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %low = trunc i64 %i to i32
  store i32 %low, ptr %p, !tbaa !1
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store float 1.0, ptr %at, !tbaa !2, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @used_after_its_loop(
; CHECK: ret i32 %v{{$}}
define i32 @used_after_its_loop(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 1, ptr %p
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 2, ptr %at, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %p, !alias.scope !0
  ret i32 %v
}

; CHECK-LABEL: @used_before_its_declaration(
; CHECK: %v = load
define void @used_before_its_declaration(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 2, ptr %at, !noalias !0
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  call void @use(i32 %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Without a declaration, scopes come from a run-time check, which speaks of one run of the loop.
; CHECK-LABEL: @never_declared(
; CHECK: loop:
; CHECK: load
define void @never_declared(ptr dereferenceable(4) %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p, !alias.scope !{!3}
  call void @use(i32 %v)
  br label %join
join:
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 1, ptr %at, !noalias !{!3}
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)

!0 = !{!4}
!1 = !{!5, !5, i64 0}
!2 = !{!6, !6, i64 0}
!3 = distinct !{!3, !7}
!4 = distinct !{!4, !7}
!5 = !{!"int", !8}
!6 = !{!"float", !8}
!7 = distinct !{!7}
!8 = !{!"char", !9}
!9 = !{!"types"}
