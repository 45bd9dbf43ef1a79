// Only the last iteration's load is needed, and the loop writes other memory.
// expect: load <= 1
#ifndef DRIVER
int kernel(int *restrict out, const int *in, int n) {
  int last = -1;
  for (int i = 0; i < n; i++) {
    last = in[i ^ 1];
    out[i] = i;
  }
  return last;
}
#else
#include <stdio.h>
int kernel(int *, const int *, int);
int main(void) {
  int in[100], out[100];
  for (int i = 0; i < 100; i++) in[i] = i * i;
  int a = kernel(out, in, 100), b = kernel(out, 0, 0);
  printf("%d %d %d\n", a, b, out[99]);
}
#endif
