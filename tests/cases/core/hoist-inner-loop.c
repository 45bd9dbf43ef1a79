// An inner loop that computes the same thing on every outer iteration runs once.
// expect: load <= 8
#ifndef DRIVER
void kernel(unsigned *restrict out, const unsigned *key, int length, int rows) {
  for (int r = 0; r < rows; r++) {
    unsigned hash = 7;
    for (int k = 0; k < length; k++) hash = hash * 31 + key[k];
    out[r] = hash ^ r;
  }
}
#else
#include <stdio.h>
void kernel(unsigned *, const unsigned *, int, int);
int main(void) {
  unsigned out[20], key[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  kernel(out, 0, 8, 0);
  kernel(out, key, 8, 20);
  kernel(out, 0, 0, 2);
  printf("%u %u %u %u\n", out[0], out[1], out[2], out[19]);
}
#endif
