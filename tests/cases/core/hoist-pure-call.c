// A call that touches no memory leaves a loop, whatever the loop writes. It could still
// trap, so it must not run if the loop does not start.
// expect: call <= 1
#ifndef DRIVER
__attribute__((const)) int share(int);
void kernel(int *out, int parts, int n) {
  for (int i = 0; i < n; i++) out[i] = share(parts) + i;
}
#else
#include <stdio.h>
void kernel(int *, int, int);
int share(int parts) { return 1000 / parts; }
int main(void) {
  int out[100];
  kernel(out, 0, 0);
  kernel(out, 7, 100);
  printf("%d %d\n", out[0], out[99]);
}
#endif
