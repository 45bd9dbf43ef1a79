// A global can always be read, so its load leaves the branch and the loop.
// expect: load <= 2
#ifndef DRIVER
int scale;
void kernel(int *restrict out, int n) {
  for (int i = 0; i < n; i++)
    if (i % 3 == 1) out[i] = scale * i;
}
#else
#include <stdio.h>
extern int scale;
void kernel(int *, int);
int main(void) {
  int out[100] = {0};
  scale = 9;
  kernel(out, 1);
  scale = 4;
  kernel(out, 100);
  printf("%d %d %d %d\n", out[0], out[1], out[97], out[99]);
}
#endif
