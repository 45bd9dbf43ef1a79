// No single store is sure to run, but every path through the body has one.
// expect: load <= 1
// expect: store <= 1
#ifndef DRIVER
void kernel(unsigned *state, int n) {
  for (int i = 0; i < n; i++)
    switch (i % 5) {
    case 0: *state += i; break;
    case 1: *state *= 3; break;
    case 3: *state ^= *state >> 2; break;
    default: *state -= 7; break;
    }
}
#else
#include <stdio.h>
void kernel(unsigned *, int);
int main(void) {
  unsigned state = 11;
  kernel(0, 0);
  kernel(&state, 100);
  printf("%u\n", state);
}
#endif
