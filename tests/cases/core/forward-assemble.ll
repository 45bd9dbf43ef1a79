; A load is put together from several stores, one of which partly overwrites another.
; expect: load == 0
define i64 @kernel(ptr %p, i32 %low, i32 %high, i32 %patch) {
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %p5 = getelementptr inbounds i8, ptr %p, i64 5
  %byte = trunc i32 %patch to i8
  store i32 %low, ptr %p
  store i32 %high, ptr %p4
  store i8 %byte, ptr %p5
  %all = load i64, ptr %p
  ret i64 %all
}
