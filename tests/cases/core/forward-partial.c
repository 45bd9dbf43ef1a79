// The value is known on one path, so only the other path (taken twice) loads it.
// expect: load <= 2
#ifndef DRIVER
void scramble(int *);
int kernel(int *p, int v) {
  if (v > 0) *p = v;
  else scramble(p);
  return *p * 2;
}
#else
#include <stdio.h>
int kernel(int *, int);
void scramble(int *p) { *p += 50; }
int main(void) {
  int x = 3;
  for (int v = -1; v < 9; v++) printf("%d ", kernel(&x, v));
  printf("%d\n", x);
}
#endif
