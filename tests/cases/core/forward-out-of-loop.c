// A load after a loop takes what the last iteration stored.
// expect: load == 0
#ifndef DRIVER
unsigned halve(unsigned *, unsigned);
unsigned kernel(unsigned *p, unsigned v) {
  do {
    v = halve(p, v);
    *p = v ^ 64;
  } while (v > 9);
  return *p * 3;
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, unsigned);
unsigned halve(unsigned *p, unsigned v) { printf("%u ", *p); *p = 0; return v / 2; }
int main(void) {
  unsigned x = 1;
  printf("-> %u\n", kernel(&x, 6));
  printf("-> %u\n", kernel(&x, 900));
  printf("%u\n", x);
}
#endif
