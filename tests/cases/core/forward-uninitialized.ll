; A path on which the stack slot was never written does not block forwarding.
; The mask is zero on that path, so the result is defined.
; expect: load == 0
define i32 @kernel(i64 %at, i32 %v) {
entry:
  %slots = alloca [8 x i32]
  %slot = getelementptr inbounds [8 x i32], ptr %slots, i64 0, i64 %at
  %wanted = icmp sgt i32 %v, 0
  br i1 %wanted, label %fill, label %join
fill:
  %square = mul i32 %v, %v
  store i32 %square, ptr %slot
  br label %join
join:
  %mask = phi i32 [ 255, %fill ], [ 0, %entry ]
  %x = load i32, ptr %slot
  %result = and i32 %x, %mask
  ret i32 %result
}
