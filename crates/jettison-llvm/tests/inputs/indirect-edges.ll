; Computed gotos, assembly that jumps, and edges that share both ends.
@table = constant [3 x ptr] [ptr blockaddress(@threaded, %add), ptr blockaddress(@threaded, %double), ptr blockaddress(@threaded, %halt)]

define i32 @threaded(ptr %code) {
entry:
  %first = load ptr, ptr %code
  indirectbr ptr %first, [label %add, label %double, label %halt, label %add]
add:
  %a = phi i32 [ 0, %entry ], [ 0, %entry ], [ %a1, %add ], [ %d1, %double ]
  %a1 = add i32 %a, 1
  %after.add = load volatile ptr, ptr %code
  indirectbr ptr %after.add, [label %add, label %double, label %halt]
double:
  %d = phi i32 [ 1, %entry ], [ %a1, %add ]
  %d1 = shl i32 %d, 1
  %after.double = load volatile ptr, ptr %code
  indirectbr ptr %after.double, [label %add, label %halt, label %nowhere]
halt:
  %result = phi i32 [ 0, %entry ], [ %a1, %add ], [ %d1, %double ]
  ret i32 %result
nowhere:
  indirectbr ptr %code, []
}

define i32 @assembly_jumps(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %out, %one ]
  %out = callbr i32 asm "", "=r,r,!i,!i"(i32 %i) to label %one [label %two, label %three]
one:
  %c = icmp eq i32 %out, 0
  br i1 %c, label %two, label %loop
two:
  %twice = add i32 %out, %i
  br label %three
three:
  %last = phi i32 [ %twice, %two ], [ %out, %loop ]
  %sum = add i32 %last, %out
  ret i32 %sum
}

define i32 @repeated_edges(i1 %c, i128 %x) {
entry:
  br i1 %c, label %choose, label %choose
choose:
  %one = phi i32 [ 1, %entry ], [ 1, %entry ]
  switch i128 %x, label %done [
    i128 0, label %other
    i128 18446744073709551616, label %done
    i128 -1, label %other
  ], !prof !0
other:
  br label %done
done:
  %result = phi i32 [ %one, %choose ], [ 2, %other ], [ %one, %choose ]
  ret i32 %result
}

define void @spins() {
entry:
  br label %spin
spin:
  br label %spin
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
