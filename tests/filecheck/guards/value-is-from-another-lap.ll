; A load takes a value that comes round its loop only if each lap passes on what memory holds.
; RUN: jettison opt --passes=forward -S %s | FileCheck %s

; CHECK-LABEL: @value_comes_round(
; CHECK-NOT: load
; CHECK: ret void
define void @value_comes_round(ptr %p, i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  store i32 %x, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br i1 %c, label %then, label %join
then:
  store i32 %y, ptr %p
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; %stored says whether this lap stored to the next element, not whether the last lap did.
; CHECK-LABEL: @flag_of_another_lap(
; CHECK: %v = load
define void @flag_of_another_lap(ptr %a, i1 %c, i64 %n) {
entry:
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join3 ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %following = add nsw i64 %i, 1
  %ahead = getelementptr inbounds i32, ptr %a, i64 %following
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %join
then:
  store i32 1, ptr %ahead
  br label %join
join:
  %stored = phi i1 [ false, %loop ], [ true, %then ]
  br i1 %c, label %then2, label %join2
then2:
  store i32 2, ptr %at
  br label %join2
join2:
  %wanted = phi i1 [ %stored, %join ], [ true, %then2 ]
  br i1 %wanted, label %then3, label %join3
then3:
  %v = load i32, ptr %at
  call void @use(i32 %v)
  br label %join3
join3:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; %almost gets what memory gets, except that it goes on from %other where memory keeps its own
; value.
; CHECK-LABEL: @variable_is_no_twin(
; CHECK: {{^}}loop:
; CHECK-NOT: call void @use(i32 %almost)
; CHECK: ret void
define void @variable_is_no_twin(ptr %p, i1 %c, i32 %x, i32 %y, i64 %n) {
entry:
  store i32 %x, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %almost = phi i32 [ %x, %entry ], [ %merged, %join ]
  %other = phi i32 [ 0, %entry ], [ %counted, %join ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %counted = add i32 %other, %almost
  br i1 %c, label %then, label %join
then:
  store i32 %y, ptr %p
  br label %join
join:
  %merged = phi i32 [ %other, %loop ], [ %y, %then ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The walk has not got to the call when it looks for a value on the way round.
; CHECK-LABEL: @write_is_yet_to_come(
; CHECK: {{^}}inner:
; CHECK: load i32, ptr %p
; CHECK: call void @unknown
define void @write_is_yet_to_come(ptr %p, i1 %c, i1 %d, i1 %e) {
  store i32 1, ptr %p
  br label %outer
outer:
  br i1 %c, label %inner, label %other
inner:
  call void @use(i32 0)
  br i1 %d, label %inner, label %join
other:
  store i32 2, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  call void @unknown()
  br i1 %e, label %outer, label %done
done:
  ret void
}

declare void @unknown()
declare void @use(i32) nounwind willreturn nosync nofree memory(inaccessiblemem: readwrite)
