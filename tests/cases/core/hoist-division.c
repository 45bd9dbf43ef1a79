// A division that every iteration reaches runs once, and never if the loop does not start.
// expect: udiv <= 1
#ifndef DRIVER
unsigned kernel(unsigned a, unsigned b, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s = (s + i) ^ (a / b);
  return s;
}
#else
#include <stdio.h>
unsigned kernel(unsigned, unsigned, int);
int main(void) { printf("%u %u\n", kernel(1000, 7, 101), kernel(1000, 0, 0)); }
#endif
