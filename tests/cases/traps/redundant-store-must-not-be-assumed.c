// A store stays unless its very value is in memory on every path.
#ifndef DRIVER
void kernel_restored(int *p, int *other) {
  int old = *p;
  *other = 0;
  *p = old;
}
void kernel_one_path(int *p, int *q, int which) {
  *p = 1;
  if (which) *q = 2;
  *p = 1;
}
// Minus zero compares equal to zero.
void kernel_zero(double *p) {
  if (*p == 0) *p = 0;
}
void kernel_narrower(long *p) {
  if ((int)*p == 7) *p = 7;
}
// The value is the one that the iteration before found.
void kernel_lagging(int *p, int n) {
  int before = 0;
  for (int i = 0; i < n; i++) {
    int now = *p;
    *p = before;
    before = now;
  }
}
#else
#include <stdio.h>
void kernel_restored(int *, int *), kernel_one_path(int *, int *, int), kernel_zero(double *);
void kernel_narrower(long *), kernel_lagging(int *, int);
int main(void) {
  int a = 9, b = 9, c = 9;
  double zero = -0.0;
  long wide = 7 + (1l << 40);
  kernel_restored(&a, &a), kernel_one_path(&b, &b, 1), kernel_lagging(&c, 3);
  kernel_zero(&zero), kernel_narrower(&wide);
  printf("%d %d %d %g %ld\n", a, b, c, zero, wide);
}
#endif
