; The flag rules out %spoil in this iteration only. Both other arms store to %q, so its load
; goes. %one leaves %p alone, so the load of %p can see what %spoil did an iteration earlier.
; expect: load <= 8
declare void @scramble(ptr)
declare void @show(i32, i32) memory(inaccessiblemem: readwrite)

define void @kernel(ptr %p, i32 %n) {
entry:
  %q = getelementptr inbounds i32, ptr %p, i64 1
  store i32 7, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %way = urem i32 %i, 3
  switch i32 %way, label %one [ i32 0, label %both
                                i32 1, label %spoil ]
both:
  store i32 %i, ptr %p
  store i32 %next, ptr %q
  br label %join
spoil:
  call void @scramble(ptr %p)
  br label %join
one:
  store i32 %n, ptr %q
  br label %join
join:
  %ready = phi i1 [ true, %both ], [ false, %spoil ], [ true, %one ]
  br i1 %ready, label %read, label %latch
read:
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  call void @show(i32 %x, i32 %y)
  br label %latch
latch:
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
