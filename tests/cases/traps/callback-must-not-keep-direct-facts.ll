; A function that outside code calls back gets any pointers, even if that code keeps none and
; touches only its arguments.
declare i32 @with_itself(ptr captures(none), ptr captures(none)) memory(argmem: readwrite)

define internal i32 @kernel_pair(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @kernel() {
  %a = alloca i32
  %b = alloca i32
  %apart = call i32 @kernel_pair(ptr %a, ptr %b)
  %same = call i32 @with_itself(ptr @kernel_pair, ptr %a)
  %tens = mul i32 %apart, 10
  %both = add i32 %tens, %same
  ret i32 %both
}
