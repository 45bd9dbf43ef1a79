; A function that frees one argument may read and write the others like any call.
@live = internal global i32 5
declare void @pool_free(ptr captures(none), ptr allocptr captures(none))
  allockind("free") "alloc-family"="pool" nounwind willreturn memory(argmem: readwrite)

define i32 @kernel_written(ptr %block) {
  call void @pool_free(ptr @live, ptr %block)
  %left = load i32, ptr @live
  ret i32 %left
}

define void @kernel_read(ptr %pool, ptr %block) {
  store i32 9, ptr %pool
  call void @pool_free(ptr %pool, ptr %block)
  store i32 0, ptr %pool
  ret void
}
