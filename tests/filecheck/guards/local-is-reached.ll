; A local object keeps its value past a call or a store, unless a pointer to it has got there.
; RUN: jettison opt --options=origin-limit=2 -S %s | FileCheck %s

declare void @watch(ptr captures(address, read_provenance)) nounwind willreturn

; CHECK-LABEL: @unreached(
; CHECK: ret i32 1
define i32 @unreached(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  call void @unknown()
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}

; CHECK-LABEL: @through_a_result(
; CHECK: ret i32 %v{{$}}
define i32 @through_a_result() {
  %a = alloca i32
  store i32 1, ptr %a
  %same = call ptr @identity(ptr %a)
  store i32 2, ptr %same
  %v = load i32, ptr %a
  ret i32 %v
}

; CHECK-LABEL: @through_an_integer_result(
; CHECK: ret i32 %v{{$}}
define i32 @through_an_integer_result() {
  %a = alloca i32
  store i32 1, ptr %a
  %bits = call i64 @as_integer(ptr %a)
  %same = inttoptr i64 %bits to ptr
  store i32 2, ptr %same
  %v = load i32, ptr %a
  ret i32 %v
}

; CHECK-LABEL: @on_a_later_lap(
; CHECK: ret i32 %v
define i32 @on_a_later_lap(i64 %n, i64 %k) {
entry:
  %a = alloca i32
  %b = alloca i32
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %a, %entry ], [ %later, %loop ]
  %later = getelementptr i8, ptr %b, i64 %k
  store i32 1, ptr %b
  store i32 2, ptr %at
  %v = load i32, ptr %b
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @two_laps_later(
; CHECK: ret i32 %v
define i32 @two_laps_later(i64 %n, i64 %k) {
entry:
  %a = alloca i32
  %b = alloca i32
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %a, %entry ], [ %soon, %loop ]
  %soon = phi ptr [ %a, %entry ], [ %later, %loop ]
  %later = getelementptr i8, ptr %b, i64 %k
  store i32 1, ptr %b
  store i32 2, ptr %at
  %v = load i32, ptr %b
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @among_too_many_origins(
; CHECK: ret i32 %v{{$}}
define i32 @among_too_many_origins(i1 %c, i1 %d) {
  %a = alloca i32
  %b = alloca i32
  %last = alloca i32
  %two = select i1 %c, ptr %a, ptr %b
  %three = select i1 %d, ptr %two, ptr %last
  store i32 1, ptr %last
  store i32 2, ptr %three
  %v = load i32, ptr %last
  ret i32 %v
}

; CHECK-LABEL: @captured_after_an_inner_loop(
; CHECK: ret i32 %v
define i32 @captured_after_an_inner_loop(i64 %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %loop2 ]
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  store i32 1, ptr %a
  call void @unknown()
  %v = load i32, ptr %a
  call void @take(ptr %a)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @captured_for_reading(
; CHECK: store i32 1
define void @captured_for_reading() {
  %a = alloca i32
  call void @watch(ptr %a)
  store i32 1, ptr %a
  call void @returns()
  ret void
}

declare void @scatter(<2 x ptr>) nounwind willreturn nosync memory(argmem: write)

; CHECK-LABEL: @in_a_vector_of_pointers(
; CHECK: ret i32 %v{{$}}
define i32 @in_a_vector_of_pointers(<2 x ptr> %all, ptr %p) {
  store i32 1, ptr %p
  call void @scatter(<2 x ptr> %all)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @may_be_errno(
; CHECK: ret i32 %v{{$}}
define i32 @may_be_errno(ptr %p) {
  store i32 1, ptr %p, !tbaa !0
  call void @set_errno()
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
}

; CHECK-LABEL: @argument_list(
; CHECK: ret i32 %v{{$}}
define i32 @argument_list(ptr %p) {
  store i32 1, ptr %p
  %argument = va_arg ptr %p, i32
  %v = load i32, ptr %p
  ret i32 %v
}

declare void @unknown()
declare void @take(ptr)
declare void @returns() nounwind willreturn
declare ptr @identity(ptr captures(ret: address, provenance)) nounwind willreturn nocallback memory(none)
declare i64 @as_integer(ptr captures(ret: address, provenance)) nounwind willreturn nocallback memory(none)
declare void @set_errno() nounwind willreturn nosync memory(errnomem: write)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2}
!2 = !{!"char", !3}
!3 = !{!"types"}
