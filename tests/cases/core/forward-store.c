// A load takes the value stored at its address, past stores to the neighbouring cells.
// expect: load == 0
#ifndef DRIVER
unsigned kernel(unsigned *base, long at, unsigned v) {
  unsigned *cell = base + at;
  cell[0] = v;
  if (v & 1) cell[1] = 3 * v;
  if (v & 2) cell[-1] = 5 * v;
  return cell[0];
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, long, unsigned);
int main(void) {
  for (unsigned v = 8; v < 12; v++) {
    unsigned a[3] = {1, 2, 3}, r = kernel(a, 1, v);
    printf("%u: %u %u %u\n", r, a[0], a[1], a[2]);
  }
}
#endif
