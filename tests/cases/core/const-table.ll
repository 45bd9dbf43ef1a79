; Loads at fixed offsets of constant scalars, arrays and structs become constants.
; expect: load == 0
@answer = constant i32 42
@primes = constant [5 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11]
@unit = constant { i32, float, double } { i32 -8, float 1.5, double 0.125 }
declare void @show(i32, i32, float, double)

define void @kernel() {
  %prime_at = getelementptr inbounds [5 x i32], ptr @primes, i64 0, i64 3
  %float_at = getelementptr inbounds { i32, float, double }, ptr @unit, i64 0, i32 1
  %double_at = getelementptr inbounds i8, ptr @unit, i64 8
  %a = load i32, ptr @answer
  %b = load i32, ptr %prime_at
  %c = load float, ptr %float_at
  %d = load double, ptr %double_at
  call void @show(i32 %a, i32 %b, float %c, double %d)
  ret void
}
