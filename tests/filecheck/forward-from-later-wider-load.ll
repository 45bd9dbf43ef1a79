; RUN: jettison opt --passes=forward -S %s | FileCheck %s
declare void @may_exit() memory(none) nounwind

; CHECK-LABEL: @cuts_both_from_the_wide_load(
; CHECK-NEXT: load i32
; CHECK-NOT: load
; CHECK: ret
define i32 @cuts_both_from_the_wide_load(ptr %p, ptr noalias %out) {
  %low = load i8, ptr %p
  %at = getelementptr i8, ptr %p, i64 2
  %high = load i16, ptr %at
  store i8 %low, ptr %out
  %next = getelementptr i8, ptr %out, i64 2
  store i16 %high, ptr %next
  %whole = load i32, ptr %p, !noundef !{}
  ret i32 %whole
}

; CHECK-LABEL: @must_not_read_before_an_exit(
; CHECK-NEXT: load i8
define i32 @must_not_read_before_an_exit(ptr %p, ptr noalias %out) {
  %low = load i8, ptr %p
  store i8 %low, ptr %out
  call void @may_exit()
  %whole = load i32, ptr %p, !noundef !{}
  ret i32 %whole
}

; CHECK-LABEL: @must_not_pass_a_write(
; CHECK-NEXT: load i8
define i32 @must_not_pass_a_write(ptr %p, ptr %out) {
  %low = load i8, ptr %p
  store i8 %low, ptr %out
  %whole = load i32, ptr %p, !noundef !{}
  ret i32 %whole
}

; CHECK-LABEL: @must_not_spread_poison(
; CHECK-NEXT: load i8
define i32 @must_not_spread_poison(ptr %p, ptr noalias %out) {
  %low = load i8, ptr %p
  store i8 %low, ptr %out
  %whole = load i32, ptr %p
  ret i32 %whole
}
