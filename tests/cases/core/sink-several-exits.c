// The product is computed at the two exits that need it, and not at the third.
// expect: mul <= 2
#ifndef DRIVER
unsigned next(void);
void low(unsigned), high(unsigned);
void kernel(unsigned k, unsigned stop, unsigned a, unsigned b) {
  unsigned x, product;
  for (;;) {
    x = next();
    if (x == stop) return;
    product = x * k;
    if (x == a) { low(product); return; }
    if (next() == b) { high(product); return; }
  }
}
#else
#include <stdio.h>
void kernel(unsigned, unsigned, unsigned, unsigned);
static unsigned now;
unsigned next(void) { return ++now; }
void low(unsigned x) { printf("low %u\n", x); }
void high(unsigned x) { printf("high %u\n", x); }
int main(void) {
  kernel(3, 0, 41, 0);
  kernel(5, 0, 0, 91);
  kernel(7, 150, 0, 0);
  printf("%u\n", now);
}
#endif
