; What a printed program needs to run. Each entry point gets a process, and so fresh memory.

@.format = private constant [4 x i8] c"%x\0A\00"
@.ranges = global ptr null
@_ZTIi = external constant ptr

declare i32 @printf(ptr, ...)
declare i32 @fflush(ptr)
declare i32 @fork()
declare i32 @wait(ptr)
declare void @_exit(i32) noreturn
declare noalias ptr @malloc(i64) nounwind willreturn nofree allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
declare noalias ptr @calloc(i64, i64) nounwind willreturn nofree allockind("alloc,zeroed") allocsize(0, 1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare i32 @__gxx_personality_v0(...)

define weak void @output(i32 %value) noinline {
  call i32 (ptr, ...) @printf(ptr @.format, i32 %value)
  ret void
}

define weak void @throw() noinline noreturn {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

; Prints a hash of the ranges of memory in a table that ends with null, and ends the process.
define weak void @finish(i32 %status) noinline noreturn {
start:
  %table = load ptr, ptr @.ranges
  br label %range
range:
  %row = phi ptr [ %table, %start ], [ %next.row, %byte ]
  %sum = phi i32 [ 0, %start ], [ %next.hash, %byte ]
  %first = load ptr, ptr %row
  %last.place = getelementptr ptr, ptr %row, i64 1
  %last = load ptr, ptr %last.place
  %next.row = getelementptr ptr, ptr %row, i64 2
  %done = icmp eq ptr %first, null
  br i1 %done, label %print, label %byte
byte:
  %at = phi ptr [ %first, %range ], [ %next, %byte ]
  %hash = phi i32 [ %sum, %range ], [ %next.hash, %byte ]
  %value = load i8, ptr %at
  %wide = zext i8 %value to i32
  %scaled = mul i32 %hash, 33
  %next.hash = xor i32 %scaled, %wide
  %next = getelementptr i8, ptr %at, i64 1
  %more = icmp ne ptr %next, %last
  br i1 %more, label %byte, label %range
print:
  call void @output(i32 %sum)
  call i32 @fflush(ptr null)
  call void @_exit(i32 %status)
  unreachable
}

; Returns how the process ended.
define weak i32 @run(ptr %entry, ptr %ranges) noinline {
  %status = alloca i32
  %child = call i32 @fork()
  %is.child = icmp eq i32 %child, 0
  br i1 %is.child, label %work, label %await
work:
  store ptr %ranges, ptr @.ranges
  call void %entry()
  call void @finish(i32 0)
  unreachable
await:
  call i32 @wait(ptr %status)
  %result = load i32, ptr %status
  ret i32 %result
}
