; The first store lets the pointer be read through, and only the second lets it be written through.
; RUN: jettison opt -S %s | FileCheck %s
declare void @write_through(ptr)

; CHECK-LABEL: @f(
; CHECK: store ptr %p, ptr %slot, align 8{{$}}
; CHECK: call void @write_through
define void @f(ptr %p, ptr %slot) {
  store ptr %p, ptr %slot, align 8, !captures !{!"address", !"read_provenance"}
  store ptr %p, ptr %slot, align 8
  call void @write_through(ptr %slot)
  ret void
}
