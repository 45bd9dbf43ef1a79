; A constant table yields every kind of constant pointer.
; expect: load == 0
@cells = external global [4 x i32]
@table = constant [5 x ptr] [
  ptr null,
  ptr @twice,
  ptr @cells,
  ptr getelementptr inbounds (i8, ptr @cells, i64 12),
  ptr inttoptr (i64 4096 to ptr)
]
declare i32 @twice(i32)
declare void @show(ptr, i32, ptr, ptr, ptr)

define void @kernel() {
  %at1 = getelementptr inbounds ptr, ptr @table, i64 1
  %at2 = getelementptr inbounds ptr, ptr @table, i64 2
  %at3 = getelementptr inbounds ptr, ptr @table, i64 3
  %at4 = getelementptr inbounds ptr, ptr @table, i64 4
  %nothing = load ptr, ptr @table
  %function = load ptr, ptr %at1
  %start = load ptr, ptr %at2
  %inside = load ptr, ptr %at3
  %number = load ptr, ptr %at4
  %called = call i32 %function(i32 21)
  call void @show(ptr %nothing, i32 %called, ptr %start, ptr %inside, ptr %number)
  ret void
}
