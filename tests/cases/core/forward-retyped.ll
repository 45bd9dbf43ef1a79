; The bits of a stored value serve a load of another type.
; expect: load == 0
declare void @show(i64, float, float)

define void @kernel(ptr %p, double %d, i32 %bits) {
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  %p16 = getelementptr inbounds i8, ptr %p, i64 16
  %p24 = getelementptr inbounds i8, ptr %p, i64 24
  %doubled = add i32 %bits, 8388608
  %lanes = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %doubled, i32 2
  store double %d, ptr %p
  store i32 %bits, ptr %p8
  store <4 x i32> %lanes, ptr %p16, align 8
  %as_integer = load i64, ptr %p
  %as_float = load float, ptr %p8
  %lane = load float, ptr %p24
  call void @show(i64 %as_integer, float %as_float, float %lane)
  ret void
}
