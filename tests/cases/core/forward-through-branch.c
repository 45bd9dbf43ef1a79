// Each arm knows the value in its own way (a store, a load, a store above the branch).
// expect: load <= 1
#ifndef DRIVER
void scramble(int *);
int kernel(int *p, int way) {
  int extra = 0;
  *p = 100;
  switch (way) {
  case 0: scramble(p); *p = 11; break;
  case 1: scramble(p); extra = *p; break;
  case 2: p[1] = 5; break;
  }
  return *p * 1000 + extra;
}
#else
#include <stdio.h>
int kernel(int *, int);
void scramble(int *p) { p[1] += *p; *p += 23; }
int main(void) {
  for (int way = 0; way < 4; way++) {
    int a[2] = {1, 2}, r = kernel(a, way);
    printf("%d: %d %d\n", r, a[0], a[1]);
  }
}
#endif
