; A garbage collector may move an object at any call, so no pointer stays in a register for longer
; than it did.
; RUN: jettison opt -S %s | FileCheck %s

declare ptr addrspace(1) @derive(i32) nounwind willreturn memory(none)
declare i32 @measure(ptr addrspace(1)) nounwind willreturn memory(none)

; CHECK-LABEL: @no_collector(
; CHECK: ret ptr addrspace(1) %object
define ptr addrspace(1) @no_collector(ptr addrspace(1) %object, ptr %p) {
  store ptr addrspace(1) %object, ptr %p
  %v = load ptr addrspace(1), ptr %p
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @forwarded(
; CHECK: ret ptr addrspace(1) %v{{$}}
define ptr addrspace(1) @forwarded(ptr addrspace(1) %object, ptr %p, i32 %x) gc "statepoint-example" {
  store ptr addrspace(1) %object, ptr %p
  call void @use(i32 %x)
  %v = load ptr addrspace(1), ptr %p
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @reused(
; CHECK: ret ptr addrspace(1) %v
define ptr addrspace(1) @reused(i32 %x) gc "statepoint-example" {
  %one = call ptr addrspace(1) @derive(i32 %x)
  call void @use_pointer(ptr addrspace(1) %one)
  %v = call ptr addrspace(1) @derive(i32 %x)
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @hoisted(
; CHECK: loop:
; CHECK: load
define void @hoisted(ptr %p, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load ptr addrspace(1), ptr %p
  call void @use_pointer(ptr addrspace(1) %v)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @hoisted_branch(
; CHECK: loop:
; CHECK: br i1 %c
define void @hoisted_branch(ptr addrspace(1) %one, ptr addrspace(1) %other, i1 %c, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %got = phi ptr addrspace(1) [ %one, %loop ], [ %other, %then ]
  call void @use_pointer(ptr addrspace(1) %got)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sunk(
; CHECK: @measure
; CHECK: br i1 %more
define i32 @sunk(i32 %x, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  %object = call ptr addrspace(1) @derive(i32 %low)
  %v = call i32 @measure(ptr addrspace(1) %object)
  call void @use(i32 %x)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @promoted(
; CHECK: store
; CHECK: br i1 %more
define void @promoted(ptr %p, i32 %x, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  %object = call ptr addrspace(1) @derive(i32 %low)
  store ptr addrspace(1) %object, ptr %p
  call void @use(i32 %x)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @carried(
; CHECK: loop:
; CHECK: %v = load
define void @carried(ptr noalias %out, ptr %a, i64 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i64, ptr %a, i64 %i
  %v = load ptr addrspace(1), ptr %here
  %there = getelementptr inbounds i8, ptr %here, i64 8
  %w = load ptr addrspace(1), ptr %there
  %at = getelementptr inbounds i64, ptr %out, i64 %i
  %same = icmp eq ptr addrspace(1) %v, %w
  store i1 %same, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @moved_to_an_exit(
; CHECK-NEXT: store
define void @moved_to_an_exit(ptr addrspace(1) %object, ptr %p, i1 %c, i32 %x) gc "statepoint-example" {
  store ptr addrspace(1) %object, ptr %p
  call void @use(i32 %x)
  br i1 %c, label %exit, label %stay
stay:
  store ptr addrspace(1) null, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @copied(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @copied(ptr noalias %a, ptr %p, i32 %x, i64 %n) gc "statepoint-example" {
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

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @use_pointer(ptr addrspace(1)) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
