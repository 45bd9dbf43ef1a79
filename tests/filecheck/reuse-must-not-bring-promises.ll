; A value that takes the place of another may not be poison, or less exact, where the other was not.
; RUN: jettison opt -S %s | FileCheck %s

; CHECK-LABEL: @range_of_result(
; CHECK: [[WIDE:%[a-z]+]] = call {{(range\(i32 0, 1000\) )?}}i32 @llvm.umin
; CHECK: ret i32 [[WIDE]]
define i32 @range_of_result(i32 %a, i32 %b, ptr %out) {
  %narrow = call range(i32 0, 10) i32 @llvm.umin.i32(i32 %a, i32 %b)
  store i32 %narrow, ptr %out
  %wide = call range(i32 0, 1000) i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %wide
}

; CHECK-LABEL: @range_of_argument(
; CHECK: [[ANY:%[a-z]+]] = call i32 @llvm.umin.i32(i32 %a, i32 %b)
; CHECK: ret i32 [[ANY]]
define i32 @range_of_argument(i32 %a, i32 %b, ptr %out) {
  %narrow = call i32 @llvm.umin.i32(i32 range(i32 0, 10) %a, i32 %b)
  store i32 %narrow, ptr %out
  %any = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %any
}

; CHECK-LABEL: @accuracy(
; CHECK: [[EXACT:%[a-z]+]] = fdiv float %a, %b{{$}}
; CHECK: ret float [[EXACT]]
define float @accuracy(float %a, float %b, ptr %out) {
  %rough = fdiv float %a, %b, !fpmath !{float 2.5}
  store float %rough, ptr %out
  %exact = fdiv float %a, %b
  ret float %exact
}

; CHECK-LABEL: @flags_of_a_phi(
; CHECK: [[LOADED:%[a-z0-9]+]] = {{(phi|load) float}}
; CHECK: ret float [[LOADED]]
define float @flags_of_a_phi(ptr %p, i1 %c, float %a, float %b, ptr noalias %out) {
  br i1 %c, label %left, label %right
left:
  store float %a, ptr %p
  br label %join
right:
  store float %b, ptr %p
  br label %join
join:
  %number = phi nnan float [ %a, %left ], [ %b, %right ]
  store float %number, ptr %out
  %loaded = load float, ptr %p
  ret float %loaded
}
