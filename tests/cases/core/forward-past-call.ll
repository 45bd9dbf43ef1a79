; Calls that only read the slot, or cannot reach it, are no obstacle. The call that may
; write it is one: the second load stays.
; expect: load <= 1
declare void @update(ptr captures(none))
declare void @peek(ptr readonly captures(none))
declare void @tick()

define i32 @kernel(i32 %v) {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @update(ptr %slot)
  store i32 %v, ptr %slot
  call void @peek(ptr %slot)
  call void @tick()
  %before = load i32, ptr %slot
  call void @update(ptr %slot)
  %after = load i32, ptr %slot
  %scaled = mul i32 %before, 1000
  %result = add i32 %scaled, %after
  ret i32 %result
}
