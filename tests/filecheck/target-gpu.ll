; Address spaces may name the same memory, and a barrier lets other lanes write.
; RUN: jettison opt -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [64 x i32] poison

; CHECK-LABEL: @within_a_space(
; CHECK-NOT: load
; CHECK: ret i32 %x
define i32 @within_a_space(i32 %lane, i32 %x) {
  %slot = alloca i32, addrspace(5)
  %at = getelementptr inbounds i32, ptr addrspace(3) @shared, i32 %lane
  store i32 %x, ptr addrspace(3) %at
  store i32 0, ptr addrspace(5) %slot
  %v = load i32, ptr addrspace(3) %at
  ret i32 %v
}

; CHECK-LABEL: @through_a_flat_pointer(
; CHECK: ret i32 %v
define i32 @through_a_flat_pointer(ptr %flat) {
  store i32 1, ptr addrspace(3) @shared
  store i32 2, ptr %flat
  %v = load i32, ptr addrspace(3) @shared
  ret i32 %v
}

; CHECK-LABEL: @across_a_barrier(
; CHECK: ret i32 %v
define i32 @across_a_barrier() convergent {
  store i32 1, ptr addrspace(3) @shared
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(3) @shared
  ret i32 %v
}
