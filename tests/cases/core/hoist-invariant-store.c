// The same value stored to the same place on every iteration is stored once, and not at
// all if the loop never starts.
// expect: store <= 1
#ifndef DRIVER
unsigned kernel(unsigned *mode, unsigned v, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) {
    *mode = v + 1;
    s = s * 3 + i;
  }
  return s;
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, unsigned, int);
int main(void) {
  unsigned mode = 0, a = kernel(&mode, 8, 100), b = kernel(0, 3, 0);
  printf("%u %u %u\n", a, b, mode);
}
#endif
