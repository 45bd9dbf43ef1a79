; The address is a chain of constant steps, one of them backwards, into nested aggregates.
; expect: load == 0
%line = type { i16, [3 x i32] }
@rows = constant [3 x %line] [
  %line { i16 1, [3 x i32] [i32 10, i32 11, i32 12] },
  %line { i16 2, [3 x i32] [i32 20, i32 21, i32 22] },
  %line { i16 3, [3 x i32] [i32 30, i32 31, i32 32] }
]

define i32 @kernel() {
  %row = getelementptr inbounds [3 x %line], ptr @rows, i64 0, i64 2
  %values = getelementptr inbounds %line, ptr %row, i64 0, i32 1
  %second = getelementptr inbounds i32, ptr %values, i64 1
  %earlier = getelementptr inbounds i8, ptr %second, i64 -12
  %a = load i32, ptr %second
  %b = load i32, ptr %earlier
  %scaled = mul i32 %a, 100
  %result = add i32 %scaled, %b
  ret i32 %result
}
