; Forwarding adds a load on a path that lacks the value only if that same load was sure to run from
; there.
; RUN: jettison opt --passes=forward -S %s | FileCheck %s

; CHECK-LABEL: @load_is_sure_to_run(
; CHECK: {{^}}join:
; CHECK-NEXT: phi
define i32 @load_is_sure_to_run(ptr %p, i1 %d) {
  br i1 %d, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; The plan for %first would load from %p in %outer, and is given up. %v is not sure to run from
; there.
; CHECK-LABEL: @reload_was_planned_for_another_load(
; CHECK: {{^}}last:
; CHECK-NEXT: %v = load
define void @reload_was_planned_for_another_load(ptr %p, ptr %q, i1 %c, i1 %d, i1 %e) optsize {
  br i1 %c, label %outer, label %other
outer:
  br i1 %d, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  br label %both
other:
  store i32 2, ptr %p
  br label %both
both:
  %at = phi ptr [ %p, %join ], [ %q, %other ]
  %first = load i32, ptr %at
  call void @use(i32 %first)
  br i1 %e, label %last, label %done
last:
  %v = load i32, ptr %p, align 64
  call void @use(i32 %v)
  br label %done
done:
  ret void
}

declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
