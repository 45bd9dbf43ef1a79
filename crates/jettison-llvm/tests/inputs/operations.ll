; Every kind of operation and constant, on a big-endian target with narrow and non-integral pointers.
target datalayout = "E-p:32:32-p1:64:64:64:32-p3:16:16-ni:1"

%pair = type { i8, [4 x i16], x86_fp80 }
@words = constant [3 x i16] [i16 1, i16 2, i16 3]
@pair = global %pair zeroinitializer
@far = addrspace(1) global i32 0
@same = alias i16, getelementptr (i8, ptr @words, i32 2)
@weak = weak alias i16, ptr @words

declare void @variadic(i32, ...)
declare i32 @llvm.umin.i32(i32, i32)
declare void @llvm.assume(i1)

define i32 @integers(i32 %a, i32 %b, i1 %c) {
  %1 = add nuw nsw i32 %a, %b
  %2 = udiv exact i32 %1, 3
  %3 = or disjoint i32 %2, 8
  %4 = trunc nuw i32 %3 to i8
  %5 = zext nneg i8 %4 to i128
  %6 = xor i128 %5, -2
  %7 = icmp samesign ult i128 %6, 9
  %8 = select i1 %7, i32 %a, i32 undef
  %9 = freeze i32 %8
  %10 = call noundef i32 @llvm.umin.i32(i32 %9, i32 %b)
  ret i32 %10
}

define double @floats(float %a, <2 x float> %v, ppc_fp128 %w) {
  %1 = fadd nnan contract float %a, -0.0
  %2 = fneg fast float %1
  %3 = fcmp ninf uge float %2, 1.0
  %4 = insertelement <2 x float> %v, float %2, i1 %3
  %5 = shufflevector <2 x float> %4, <2 x float> <float 1.0, float 2.0>, <2 x i32> <i32 3, i32 0>
  %6 = extractelement <2 x float> %5, i32 1
  %7 = fpext float %6 to double
  %8 = fmul ppc_fp128 %w, 0xM3FF00000000000000000000000000000
  store x86_fp80 0xK3FFF8000000000000000, ptr getelementptr inbounds (%pair, ptr @pair, i32 0, i32 2)
  ret double %7
}

define ptr @addresses(ptr %p, ptr addrspace(1) %far, ptr addrspace(3) %near, i64 %i, i8 %j, <2 x ptr> %ps) {
  %1 = getelementptr inbounds %pair, ptr %p, i64 %i, i32 1, i8 %j
  %2 = getelementptr nuw i32, ptr addrspace(1) %far, i64 -1
  %3 = getelementptr [40000 x i8], ptr addrspace(3) %near, i8 %j
  %4 = getelementptr i8, <2 x ptr> %ps, i32 1
  %5 = getelementptr <vscale x 4 x i32>, ptr %1, i32 1
  %6 = load <vscale x 4 x i32>, ptr %5
  %7 = ptrtoaddr ptr %5 to i32
  %8 = addrspacecast ptr addrspace(3) %3 to ptr
  store ptr addrspace(1) @far, ptr @same
  store i32 ptrtoint (ptr @weak to i32), ptr addrspace(1) %2
  call void @llvm.assume(i1 true) [ "align"(ptr %8, i32 4) ]
  ret ptr %8
}

define { i32, i1 } @memory(ptr %p, i32 %n, ...) {
  %list = alloca ptr
  %many = alloca %pair, i32 %n, align 16
  %1 = va_arg ptr %list, i32
  %2 = load atomic volatile i32, ptr %p acquire, align 4
  store atomic i32 %1, ptr %p unordered, align 4
  fence release
  %3 = atomicrmw add ptr %p, i32 %2 monotonic
  %4 = cmpxchg weak ptr %p, i32 %3, i32 0 release acquire
  %5 = insertvalue { i32, i1 } %4, i32 %n, 0
  %6 = load %pair, ptr %many
  %7 = extractvalue %pair %6, 1, 3
  call void (i32, ...) @variadic(i32 0, ptr %p, i16 %7) [ "unknown"(ptr %many) ]
  ret { i32, i1 } %5
}

define ptr @tail(ptr %p) {
  %1 = musttail call ptr @tail(ptr %p)
  ret ptr %1
}

define void @slot_outlives_its_loop(i1 %c) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
