; A zero-filled part of a constant reads as zero, whatever the type of the load.
; expect: load == 0
@padded = constant { i64, [6 x i64] } { i64 77, [6 x i64] zeroinitializer }, align 16
declare void @show(i32, double, ptr, i32, i32)

define void @kernel() {
  %at8 = getelementptr inbounds i8, ptr @padded, i64 8
  %at16 = getelementptr inbounds i8, ptr @padded, i64 16
  %at44 = getelementptr inbounds i8, ptr @padded, i64 44
  %integer = load i32, ptr %at44
  %real = load double, ptr %at8
  %pointer = load ptr, ptr %at16
  %vector = load <4 x i32>, ptr %at16
  %pair = load { i32, i32 }, ptr %at8
  %lane = extractelement <4 x i32> %vector, i32 3
  %field = extractvalue { i32, i32 } %pair, 1
  call void @show(i32 %integer, double %real, ptr %pointer, i32 %lane, i32 %field)
  ret void
}
