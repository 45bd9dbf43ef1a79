; A wide load moves up to serve a narrower one only if it was sure to read the same there.
; RUN: jettison opt --passes=forward -S %s | FileCheck %s

; CHECK-LABEL: @serves(
; CHECK: load i64
; CHECK-NOT: load
; CHECK: ret i64
define i64 @serves(ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %whole = load i64, ptr %p, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @may_be_poison(
; CHECK: %v = load
define i64 @may_be_poison(ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %whole = load i64, ptr %p
  ret i64 %whole
}

; CHECK-LABEL: @narrow_one_starts_before(
; CHECK: %v = load
define i64 @narrow_one_starts_before(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 2
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %whole = load i64, ptr %at, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @narrow_one_ends_behind(
; CHECK: %v = load
define i64 @narrow_one_ends_behind(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 6
  %v = load i32, ptr %at
  call void @use(i32 %v)
  %whole = load i64, ptr %p, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @narrow_one_is_conditional(
; CHECK: %v = load
define i64 @narrow_one_is_conditional(ptr %p, i1 %c) {
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %join
join:
  %whole = load i64, ptr %p, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @address_comes_later(
; CHECK: %first =
; CHECK: load i64
define i64 @address_comes_later(ptr %p) {
  %second = getelementptr inbounds i8, ptr %p, i64 8
  %v = load i32, ptr %second
  call void @use(i32 %v)
  %first = getelementptr inbounds i8, ptr %p, i64 4
  %whole = load i64, ptr %first, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @may_not_run(
; CHECK: %v = load
define i64 @may_not_run(ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  call void @may_throw()
  %whole = load i64, ptr %p, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @written_in_between(
; CHECK: %v = load
define i64 @written_in_between(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 %x, ptr %q
  %whole = load i64, ptr %p, !noundef !0
  ret i64 %whole
}

; CHECK-LABEL: @over_its_declaration(
; CHECK: load i64
; CHECK-NOT: alias.scope
; CHECK: @use
define void @over_its_declaration(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  %v = load i32, ptr %at
  call void @use(i32 %v)
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %whole = load i64, ptr %at, !noundef !0, !alias.scope !1
  store i64 %whole, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(none)

!0 = !{}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
