; The load runs only when the flag is set, and only the arm that stores sets it.
; expect: load == 0
declare void @scramble(ptr)

define i32 @kernel(ptr %p, i32 %v) {
entry:
  %positive = icmp sgt i32 %v, 0
  br i1 %positive, label %write, label %spoil
write:
  store i32 %v, ptr %p
  br label %join
spoil:
  call void @scramble(ptr %p)
  br label %join
join:
  %written = phi i1 [ true, %write ], [ false, %spoil ]
  %next = getelementptr inbounds i32, ptr %p, i64 1
  store i32 9, ptr %next
  br i1 %written, label %read, label %done
read:
  %x = load i32, ptr %p
  br label %done
done:
  %result = phi i32 [ %x, %read ], [ -1, %join ]
  ret i32 %result
}
