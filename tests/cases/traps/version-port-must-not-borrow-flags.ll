; Both arms give the same signed number, but only the one that never runs promises `nuw`.
define void @kernel(ptr %table, ptr %cell, ptr %start, i8 %ahead, i1 %never, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %first = load i8, ptr %start
  br i1 %never, label %promised, label %plain
promised:
  %a = add nuw nsw i8 %first, %ahead
  br label %join
plain:
  %b = add nsw i8 %first, %ahead
  br label %join
join:
  %sum = phi i8 [ %a, %promised ], [ %b, %plain ]
  %offset = zext i8 %sum to i64
  %row = getelementptr i32, ptr %table, i64 %offset
  %at = getelementptr i32, ptr %row, i64 %i
  %k = load i32, ptr %cell
  %more = add i32 %k, 1
  store i32 %more, ptr %at
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
