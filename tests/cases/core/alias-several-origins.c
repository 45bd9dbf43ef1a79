// The output is a global, a stack array or a fresh allocation. None of them is `step`.
// expect: load <= 3
#ifndef DRIVER
#include <stdlib.h>
unsigned step, shared[32];
void show(const unsigned *);
void kernel(int where, int n) {
  unsigned local[32];
  unsigned *heap = malloc(sizeof local);
  unsigned *out = where == 0 ? shared : where == 1 ? local : heap;
  for (int i = 0; i < n; i++) out[i] = step * i;
  show(out);
  free(heap);
}
#else
#include <stdio.h>
extern unsigned step;
void kernel(int, int);
void show(const unsigned *out) { printf("%u %u\n", out[1], out[31]); }
int main(void) {
  for (int where = 0; where < 3; where++) {
    step = where + 5;
    kernel(where, 32);
  }
}
#endif
