; Both calls read only through their argument. The loop writes %out, so the call on %key
; runs once and the call on %out runs all 20 times.
; expect: call <= 21
declare i32 @digest(ptr captures(none)) nounwind willreturn memory(argmem: read)

define void @kernel(ptr noalias %out, ptr %key, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %fixed = call i32 @digest(ptr %key)
  %changing = call i32 @digest(ptr %out)
  %sum = add i32 %fixed, %changing
  %index = and i64 %i, 3
  %cell = getelementptr inbounds i32, ptr %out, i64 %index
  store i32 %sum, ptr %cell
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
