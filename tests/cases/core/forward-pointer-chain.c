// Forwarding a pointer reveals the address of the next load, here in a recursive function.
// expect: load == 0
#ifndef DRIVER
struct link { unsigned *to; unsigned odd; };
unsigned kernel(struct link *restrict link, unsigned *restrict cell, unsigned v, int depth) {
  if (depth) v += kernel(link, cell, v, depth - 1);
  link->to = cell;
  *cell = v * 3;
  if (v & 1) link->odd = v;
  return *link->to + 1;
}
#else
#include <stdio.h>
struct link { unsigned *to; unsigned odd; };
unsigned kernel(struct link *, unsigned *, unsigned, int);
int main(void) {
  unsigned other = 900, cell = 0;
  struct link link = {&other, 0};
  unsigned r = kernel(&link, &cell, 6, 5);
  printf("%u %u %u %d\n", r, cell, link.odd, link.to == &cell);
}
#endif
