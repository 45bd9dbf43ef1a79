// Every caller of the static function is in view, and none passes overlapping arguments.
// expect: load <= 2
#ifndef DRIVER
static unsigned gains[2], front[50], back[50];
__attribute__((noinline)) static void kernel(unsigned *out, const unsigned *gain, int n) {
  for (int i = 0; i < n; i++) out[i] = *gain * i;
}
unsigned render(unsigned gain, int n) {
  gains[0] = gain;
  gains[1] = gain + 4;
  kernel(front, &gains[0], n);
  kernel(back, &gains[1], n);
  return front[n - 1] * 1000 + back[n / 2];
}
#else
#include <stdio.h>
unsigned render(unsigned, int);
int main(void) { printf("%u\n", render(3, 50)); }
#endif
