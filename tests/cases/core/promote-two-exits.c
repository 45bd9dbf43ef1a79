// Each exit writes back the value that the cell holds at that exit.
// expect: load <= 2
// expect: store <= 2
#ifndef DRIVER
int kernel(unsigned *total, unsigned limit, int n) {
  int i = 0;
  do {
    *total += i;
    if (*total > limit) return i;
    *total ^= 3;
  } while (++i < n);
  return -1;
}
#else
#include <stdio.h>
int kernel(unsigned *, unsigned, int);
int main(void) {
  unsigned x = 1, y = 2;
  int early = kernel(&x, 500, 100), late = kernel(&y, 1000000, 100);
  printf("%d %u %d %u\n", early, x, late, y);
}
#endif
