; A load or a call that only reads leaves a loop unless something on the way may change what it
; reads.
; RUN: jettison opt --passes=hoist,sink -S %s | FileCheck %s

declare i32 @peek() nounwind willreturn memory(read)

; CHECK-LABEL: @call_rises(
; CHECK: @peek
; CHECK: loop:
define void @call_rises() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @peek()
  %wide = zext i32 %v to i64
  %more = icmp ult i64 %i, %wide
  %next = add nuw nsw i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @call_and_an_unknown_write(
; CHECK: loop:
; CHECK: @peek
define void @call_and_an_unknown_write(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @peek()
  call void @use(i32 %v)
  call void @returns()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i32 @gather(<2 x ptr>) nounwind willreturn memory(argmem: read)

; CHECK-LABEL: @call_through_a_vector(
; CHECK: loop:
; CHECK: @gather
define void @call_through_a_vector(<2 x ptr> %all, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @gather(<2 x ptr> %all)
  call void @use(i32 %v)
  call void @returns()
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @branch_and_a_store(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @branch_and_a_store(ptr %p, ptr %q, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %got = phi i32 [ 0, %loop ], [ %v, %then ]
  %new = add i32 %got, 1
  store i32 %new, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @load_sinks(
; CHECK: br i1 %more
; CHECK: load
define i32 @load_sinks(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @invariant_memory_is_freed(
; CHECK: load
; CHECK: @free
define i32 @invariant_memory_is_freed(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at, !invariant.load !0
  br i1 %c, label %then, label %join
then:
  call void @free(ptr %p)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @stack_is_restored(
; CHECK: load
; CHECK: @llvm.stackrestore
define i32 @stack_is_restored(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave()
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  call void @llvm.stackrestore(ptr %top)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @stack_of_unknown_size_is_restored(
; CHECK: load
; CHECK: @llvm.stackrestore
define i32 @stack_of_unknown_size_is_restored(i1 %c, i64 %n, i64 %k) {
entry:
  %top = call ptr @llvm.stacksave()
  %a = alloca i32, i64 %k
  call void @fill(ptr %a)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  br i1 %c, label %then, label %join
then:
  call void @llvm.stackrestore(ptr %top)
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @written_on_an_earlier_inner_lap(
; CHECK: load
; CHECK: loop2:
define i32 @written_on_an_earlier_inner_lap(ptr %p, ptr %q, i1 %c, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %exit2 ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  br label %loop2
loop2:
  %i2 = phi i64 [ 0, %loop ], [ %next2, %stay ]
  br i1 %c, label %found, label %stay
stay:
  store i32 %x, ptr %q
  %next2 = add nuw nsw i64 %i2, 1
  %more2 = icmp ult i64 %next2, %n
  br i1 %more2, label %loop2, label %exit2
exit2:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
found:
  ret i32 %v
}

; CHECK-LABEL: @written_in_an_irreducible_loop(
; CHECK: load
define i32 @written_in_an_irreducible_loop(ptr %p, ptr %q, i1 %c, i1 %d, i32 %x, i64 %k) {
  br i1 %c, label %top, label %middle
top:
  %at = getelementptr inbounds i32, ptr %p, i64 %k
  %v = load i32, ptr %at
  br i1 %d, label %found, label %middle
middle:
  store i32 %x, ptr %q
  br label %top
found:
  ret i32 %v
}

; Far enough back for the search to use its indexes.
; CHECK-LABEL: @stack_was_restored_long_ago(
; CHECK: load
; CHECK: @llvm.stackrestore
; CHECK: ret i32
define i32 @stack_was_restored_long_ago(ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave()
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  call void @llvm.stackrestore(ptr %top)
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  store i8 0, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @returns() nounwind willreturn
declare void @fill(ptr captures(none)) nounwind willreturn nosync nocallback memory(argmem: write)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)

!0 = !{}
