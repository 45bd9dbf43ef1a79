// A cell that holds a pointer is promoted although the loop stores the cell's address.
// 50 of the stores are those to the log.
// expect: load <= 1
// expect: store <= 51
#ifndef DRIVER
void kernel(const char **cursor, void **restrict log, int n) {
  for (int i = 0; i < n; i++) {
    *cursor += i & 1;
    log[i] = cursor;
  }
}
#else
#include <stdio.h>
void kernel(const char **, void **, int);
int main(void) {
  const char *cursor = "abcdefghijklmnopqrstuvwxyz0123";
  void *log[50];
  kernel(&cursor, log, 50);
  printf("%s %d %d\n", cursor, log[0] == &cursor, log[49] == &cursor);
}
#endif
