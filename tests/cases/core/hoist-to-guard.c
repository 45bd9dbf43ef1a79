// The load of *gain rises out of the inner loop and stops under its null check (5 runs).
// The load of the global overtakes it and leaves both loops (1 run a call).
// expect: load <= 7
#ifndef DRIVER
unsigned bias;
unsigned kernel(const unsigned *gain, int rows) {
  unsigned s = 1;
  for (int r = 0; r < rows; r++)
    if (gain && (r & 1))
      for (int c = 0; c < 16; c++) {
        s = s * *gain + c;
        if (s & 4) s = s / 3 + bias;
      }
  return s;
}
#else
#include <stdio.h>
extern unsigned bias;
unsigned kernel(const unsigned *, int);
int main(void) {
  unsigned gain = 13;
  bias = 1001;
  printf("%u %u\n", kernel(&gain, 10), kernel(0, 10));
}
#endif
