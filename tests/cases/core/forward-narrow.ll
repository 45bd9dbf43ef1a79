; A load that lies inside an earlier store, or an earlier load, is cut out of that value.
; expect: load <= 1
declare void @show(i32, i16, i8, i64, i16)

define void @kernel(ptr %p, ptr %q, i64 %v) {
  store i64 %v, ptr %p
  %p2 = getelementptr inbounds i8, ptr %p, i64 2
  %p7 = getelementptr inbounds i8, ptr %p, i64 7
  %low = load i32, ptr %p
  %middle = load i16, ptr %p2
  %top = load i8, ptr %p7
  %whole = load i64, ptr %q, !noundef !{}
  %q3 = getelementptr inbounds i8, ptr %q, i64 3
  %part = load i16, ptr %q3, align 1
  call void @show(i32 %low, i16 %middle, i8 %top, i64 %whole, i16 %part)
  ret void
}
