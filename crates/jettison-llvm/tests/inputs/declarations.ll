; What symbols and calls declare about themselves.
target triple = "x86_64-unknown-linux-gnu"
module asm ".quad in_assembly"

@private = internal global i32 1
@in_assembly = internal global i32 2
@used = internal global i32 3
@aliased = internal global [2 x i32] [i32 4, i32 5]
@second = alias i32, getelementptr (i32, ptr @aliased, i64 1)
@replaceable = weak constant i32 6
@inline = linkonce_odr constant i32 7
@outside = internal externally_initialized global i32 8
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"

declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare ptr @passes(ptr captures(ret: address, provenance), ptr readonly captures(read_provenance), ptr byval(i64), i32) memory(argmem: readwrite)
declare i32 @pure() memory(none) nounwind willreturn

define void @calls(ptr %p) {
  %1 = call ptr @calloc(i64 2, i64 4)
  call void @free(ptr %1)
  %2 = call i64 @strlen(ptr %p)
  %3 = call i64 @strlen(ptr %p) nobuiltin
  %4 = call ptr @passes(ptr %p, ptr %p, ptr byval(i64) @second, i32 0)
  %5 = call i32 @pure() [ "unknown"(ptr %p) ]
  %6 = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %7 = call i64 @pure()
  ret void
}

define void @freestanding() "no-builtins" {
  %1 = call ptr @calloc(i64 2, i64 4)
  ret void
}
