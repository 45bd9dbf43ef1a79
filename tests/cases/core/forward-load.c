// A load reuses an earlier one. A load of something that may overlap is no obstacle.
// expect: load <= 5
#ifndef DRIVER
unsigned kernel(const unsigned *p, const unsigned *q, int both) {
  unsigned s = *p;
  if (both) s = s * 31 + *q;
  return (s * 7) ^ *p;
}
#else
#include <stdio.h>
unsigned kernel(const unsigned *, const unsigned *, int);
int main(void) {
  unsigned x = 41, y = 1000;
  printf("%u %u %u\n", kernel(&x, 0, 0), kernel(&x, &y, 1), kernel(&y, &y, 1));
}
#endif
