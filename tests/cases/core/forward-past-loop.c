// A value is carried past a loop nest that writes other memory.
// expect: load == 0
#ifndef DRIVER
unsigned kernel(unsigned *restrict mark, unsigned *grid, int rows, int cols, unsigned v) {
  *mark = v * v;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) grid[r * cols + c] = v + r - c;
  return *mark + 1;
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, unsigned *, int, int, unsigned);
int main(void) {
  unsigned mark = 0, grid[9] = {0};
  for (int n = 0; n < 4; n++) {
    unsigned r = kernel(&mark, grid, n, 3 - n, 7 + n);
    printf("%u %u %u %u\n", r, mark, grid[0], grid[1]);
  }
}
#endif
