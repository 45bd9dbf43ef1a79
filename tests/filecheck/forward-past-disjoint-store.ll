; A load takes the stored value only if the store between them cannot overwrite it.
; RUN: jettison opt --passes=forward -S %s | FileCheck %s

; CHECK-LABEL: @disjoint(
; CHECK-NOT: load
; CHECK: ret i32 1
define i32 @disjoint(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @may_overlap(
; CHECK: %v = load i32, ptr %p
; CHECK-NEXT: ret i32 %v
define i32 @may_overlap(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
