; LLVM infers `argmem` even for a lock. A run over one function, as in a full link, does not read
; the lock's body, but must still tell it from a declaration.
; RUN: opt-22 -load-pass-plugin="$(jettison plugin)" -passes='function(jettison)' -S %s | FileCheck %s
@guarded = global i32 0

define void @lock(ptr %mutex) nounwind memory(argmem: readwrite) {
  %old = atomicrmw xchg ptr %mutex, i32 1 seq_cst
  ret void
}

; CHECK-LABEL: @f(
; CHECK: call void @lock
; CHECK-NEXT: load i32, ptr @guarded
define i32 @f(ptr noalias %mutex) {
  %before = load i32, ptr @guarded
  call void @lock(ptr %mutex)
  %after = load i32, ptr @guarded
  %change = sub i32 %after, %before
  ret i32 %change
}
