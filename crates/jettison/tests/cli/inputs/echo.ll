source_filename = "echo.c"

; The load has the value of the store.
define i32 @echo(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
