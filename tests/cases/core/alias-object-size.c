// An 8-byte store cannot land in a 2-byte global.
// flags: -fno-strict-aliasing
// expect: load <= 1
#ifndef DRIVER
unsigned short step;
void kernel(unsigned long long *out, int n) {
  for (int i = 0; i < n; i++) out[i] = step * i;
}
#else
#include <stdio.h>
extern unsigned short step;
void kernel(unsigned long long *, int);
int main(void) {
  unsigned long long out[100];
  step = 300;
  kernel(out, 100);
  printf("%llu %llu\n", out[1], out[99]);
}
#endif
