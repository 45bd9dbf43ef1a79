// Two heap blocks, reached only through static pointers and never handed out, are distinct.
// What remains is one load of each pointer and each cell.
// expect: load <= 4
// expect: store <= 1
#ifndef DRIVER
#include <stdlib.h>
static unsigned *weight, *total;
void setup(unsigned w) {
  weight = malloc(sizeof(unsigned));
  total = malloc(sizeof(unsigned));
  *weight = w;
  *total = 1;
}
void kernel(int n) {
  for (int i = 0; i < n; i++) *total = *total * 3 + *weight * i;
}
unsigned result(void) { return *total; }
#else
#include <stdio.h>
void setup(unsigned), kernel(int);
unsigned result(void);
int main(void) {
  setup(7);
  kernel(100);
  printf("%u\n", result());
}
#endif
