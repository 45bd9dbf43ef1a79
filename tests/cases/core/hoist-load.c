// A load that the loop cannot overwrite runs once, and not at all if the loop never starts.
// expect: load <= 1
#ifndef DRIVER
void kernel(int *restrict out, const int *step, int n) {
  for (int i = 0; i < n; i++) out[i] = *step * i;
}
#else
#include <stdio.h>
void kernel(int *, const int *, int);
int main(void) {
  int out[100], step = 7;
  kernel(out, 0, 0);
  kernel(out, &step, 100);
  printf("%d %d %d\n", out[0], out[1], out[99]);
}
#endif
