; No code lands on an edge of an indirectbr.
; RUN: jettison opt -S %s | FileCheck %s

; CHECK-LABEL: @reload_on_a_plain_edge(
; CHECK: join:
; CHECK-NEXT: phi
define i32 @reload_on_a_plain_edge(ptr %p, i1 %c) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @reload(
; CHECK: ret i32 %v{{$}}
define i32 @reload(ptr %p, ptr %q) {
  indirectbr ptr %q, [label %then, label %join]
then:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @conversion(
; CHECK: ret i32 %v{{$}}
define i32 @conversion(float %f, ptr %p, ptr %q) {
  store float %f, ptr %p
  indirectbr ptr %q, [label %then, label %join]
then:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @hoisting(
; CHECK: loop:
; CHECK: load
define void @hoisting(ptr %p, ptr %q, i1 %c) {
  indirectbr ptr %q, [label %loop, label %exit]
loop:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sinking(
; CHECK: trunc
; CHECK: indirectbr
define i32 @sinking(ptr %q, i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %v = trunc i64 %i to i32
  indirectbr ptr %q, [label %latch, label %exit]
latch:
  %next = add i64 %i, 1
  br label %loop
exit:
  %last = phi i32 [ 0, %entry ], [ %v, %loop ]
  ret i32 %last
}

; CHECK-LABEL: @writing_back(
; CHECK: store
; CHECK: indirectbr
define void @writing_back(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %loop, label %exit
loop:
  %v = load i32, ptr %p
  %new = add i32 %v, 1
  store i32 %new, ptr %p
  indirectbr ptr %q, [label %latch, label %exit]
latch:
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @pruning_in_a_funclet(
; CHECK: cleanupret from %pad unwind label %outer
define void @pruning_in_a_funclet() personality ptr @personality {
  invoke void @unknown() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  br i1 false, label %one, label %two
one:
  cleanupret from %pad unwind label %outer
two:
  invoke void @unknown() [ "funclet"(token %pad) ] to label %never unwind label %outer
never:
  unreachable
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
declare void @unknown()
declare i32 @personality(...)
