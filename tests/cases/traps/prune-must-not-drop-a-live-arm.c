// A branch stays if its predicate may have changed, and an arm stays if a jump still leads into it.
void note(int);
#ifndef DRIVER
void kernel_overwritten(int *mode, int *other) {
  *mode = 1, *other = 0;
  if (*mode) note(1);
  else note(2);
}
void kernel_second_lap(int *restrict mode, int *other, int n) {
  *mode = 0, *other = 1;
  for (int i = 0; i < n; i++) {
    if (*mode) note(3);
    *mode = 1;
  }
}
void kernel_jumped_into(int *restrict mode, int *other, int jumps) {
  int value = 4;
  if (jumps) goto inside;
  *mode = 0;
  if (*other) note(8);
  if (*mode) {
    note(5), value = 6;
  inside:
    note(value);
  }
  note(7);
}
#else
#include <stdio.h>
void kernel_overwritten(int *, int *), kernel_second_lap(int *, int *, int);
void kernel_jumped_into(int *, int *, int);
void note(int what) { printf("%d\n", what); }
int main(void) {
  int a = 0, b = 0;
  kernel_overwritten(&a, &b), kernel_overwritten(&a, &a);
  kernel_second_lap(&a, &b, 3);
  kernel_jumped_into(&a, &b, 0), kernel_jumped_into(&a, &b, 1);
}
#endif
