// Every volatile access stays, and a plain value is still forwarded past them.
// expect: load == 4
// expect: store == 5
#ifndef DRIVER
int kernel(int *restrict p, volatile int *port, int v) {
  *p = v * 7;
  *port = v;
  int first = *port;
  if (first & 1) *port = 0;
  int second = *port;
  return *p * 10000 + first * 100 + second;
}
#else
#include <stdio.h>
int kernel(int *, volatile int *, int);
int main(void) {
  for (int v = 4; v < 6; v++) {
    int x = 0, port = 0, r = kernel(&x, &port, v);
    printf("%d %d %d\n", r, x, port);
  }
}
#endif
