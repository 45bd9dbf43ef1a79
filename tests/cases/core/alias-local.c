// No call and no pointer from elsewhere reaches a stack array whose address stays private.
// The one load left is that of *link.
// expect: load <= 1
#ifndef DRIVER
void tick(void);
unsigned kernel(unsigned **link, int at, unsigned v) {
  unsigned local[8];
  local[at] = v * v;
  if (v & 1) **link = v;
  tick();
  return local[at] + 1;
}
#else
#include <stdio.h>
unsigned kernel(unsigned **, int, unsigned);
void tick(void) { puts("tick"); }
int main(void) {
  unsigned x = 0, *link = &x, a = kernel(&link, 2, 6), b = kernel(&link, 7, 9);
  printf("%u %u %u\n", a, b, x);
}
#endif
