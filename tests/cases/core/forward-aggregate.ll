; Any field of a stored aggregate serves a load, however deeply it is nested.
; expect: load == 0
%record = type { { i32, i32 }, ptr, [2 x i32] }
declare void @show(i32, i32, ptr, i32)

define void @kernel(ptr %p, i32 %a, i32 %b, ptr %name) {
  %r0 = insertvalue %record { { i32, i32 } { i32 0, i32 5 }, ptr null, [2 x i32] [i32 6, i32 0] }, i32 %a, 0, 0
  %r1 = insertvalue %record %r0, ptr %name, 1
  %r2 = insertvalue %record %r1, i32 %b, 2, 1
  store %record %r2, ptr %p
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  %p20 = getelementptr inbounds i8, ptr %p, i64 20
  %first = load i32, ptr %p
  %second = load i32, ptr %p4
  %text = load ptr, ptr %p8
  %last = load i32, ptr %p20
  call void @show(i32 %first, i32 %second, ptr %text, i32 %last)
  ret void
}
