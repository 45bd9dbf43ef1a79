; The loop has no exit, so nothing needs the load or the product. The loop itself stays.
; expect: load == 0
; expect: mul == 0
; expect: call == 10
declare void @step(i32)

define i32 @kernel(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %product = mul i32 %x, %i
  call void @step(i32 %i)
  %next = add i32 %i, 1
  br label %loop
unreached:
  ret i32 %product
}
