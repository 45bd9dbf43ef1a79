; A parameter is readable if every caller passes enough bytes. Each callee here has a load under a
; condition.
; RUN: jettison opt --passes=hoist -S %s | FileCheck %s

@word = global i32 0, align 4
@bytes = global [8 x i8] zeroinitializer, align 1

; CHECK-LABEL: @always_readable(
; CHECK: load {{.*}} align 4
; CHECK: loop:
define internal void @always_readable(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @once_unaligned(
; CHECK: load {{.*}} align 1
; CHECK: loop:
define internal void @once_unaligned(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @past_the_end(
; CHECK: loop:
; CHECK: load
define internal void @past_the_end(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @at_an_index(
; CHECK: loop:
; CHECK: load
define internal void @at_an_index(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @exported(
; CHECK: loop:
; CHECK: load
define void @exported(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @walks_on(
; CHECK: loop:
; CHECK: load
define internal void @walks_on(ptr %p, i1 %c, i64 %n) {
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
  %ahead = getelementptr i8, ptr %p, i64 4
  call void @walks_on(ptr %ahead, i1 %c, i64 %n)
  ret void
}

; CHECK-LABEL: @in_a_shorter_copy(
; CHECK: loop:
; CHECK: load
define internal void @in_a_shorter_copy(ptr %p, i1 %c, i64 %n) {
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

; CHECK-LABEL: @shorter_copy(
; CHECK: loop:
; CHECK: load
define internal void @shorter_copy(ptr byval(i8) %p, i1 %c, i64 %n) {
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
  call void @in_a_shorter_copy(ptr %p, i1 %c, i64 %n)
  ret void
}

; CHECK-LABEL: @off_the_stack(
; CHECK: loop:
; CHECK: load
define internal void @off_the_stack(ptr %p, i1 %c, i64 %n) {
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

define void @caller(i1 %c, i64 %n, i64 %k) {
  call void @always_readable(ptr @word, i1 %c, i64 %n)
  call void @once_unaligned(ptr @word, i1 %c, i64 %n)
  call void @once_unaligned(ptr @bytes, i1 %c, i64 %n)
  %end = getelementptr i8, ptr @word, i64 4
  call void @past_the_end(ptr %end, i1 %c, i64 %n)
  %any = getelementptr i8, ptr @word, i64 %k
  call void @at_an_index(ptr %any, i1 %c, i64 %n)
  call void @exported(ptr @word, i1 %c, i64 %n)
  call void @walks_on(ptr @word, i1 %c, i64 %n)
  call void @shorter_copy(ptr byval(i8) @word, i1 %c, i64 %n)
  br label %grow
grow:
  %top = call ptr @llvm.stacksave()
  %gone = alloca i32
  call void @llvm.stackrestore(ptr %top)
  call void @off_the_stack(ptr %gone, i1 %c, i64 %n)
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
