; A loop is copied only where the function, the loop and the options let code grow.
; RUN: jettison opt -S %s | FileCheck %s
; RUN: jettison opt -S --options=no-growth %s | FileCheck %s --check-prefix=NONE

; NONE-NOT: ptrtoaddr
; NONE-NOT: !noalias

; CHECK-LABEL: @plain(
; CHECK: ptrtoaddr
; CHECK-COUNT-2: store i32
define void @plain(ptr %out, ptr %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %step
  %p = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @small(
; CHECK-NOT: ptrtoaddr
; CHECK: ret void
define void @small(ptr %out, ptr %step, i64 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %step
  %p = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK-NOT: ptrtoaddr
; CHECK: ret void
define void @sanitized(ptr %out, ptr %step, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %step
  %p = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @forbidden(
; CHECK-NOT: ptrtoaddr
; CHECK: ret void
define void @forbidden(ptr %out, ptr %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %step
  %p = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.licm_versioning.disable"}
