; A load need not match an element: it may be narrower, start inside one, span several,
; or have another type.
; expect: load == 0
@words = constant [3 x i32] [i32 u0x44332211, i32 u0x40490fdb, i32 u0x7abbccdd]
@text = constant [10 x i8] c"jettison!\00"
declare void @show(i32, i32, i64, float)

define void @kernel() {
  %at2 = getelementptr inbounds i8, ptr @words, i64 2
  %at4 = getelementptr inbounds i8, ptr @words, i64 4
  %at6 = getelementptr inbounds i8, ptr @words, i64 6
  %letter = getelementptr inbounds i8, ptr @text, i64 1
  %byte = load i8, ptr %at2
  %straddling = load i32, ptr %at6, align 1
  %wide = load i64, ptr %letter, align 1
  %real = load float, ptr %at4
  %narrow = zext i8 %byte to i32
  call void @show(i32 %narrow, i32 %straddling, i64 %wide, float %real)
  ret void
}
