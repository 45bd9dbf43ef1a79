// A chain of arithmetic that only the code after the loop needs runs once, after the loop.
// expect: mul <= 4
#ifndef DRIVER
unsigned next(void);
unsigned kernel(unsigned k, int n) {
  unsigned last = 5;
  for (int i = 0; i < n; i++) {
    unsigned x = next();
    last = ((x * k) ^ i) * x;
  }
  return last;
}
#else
#include <stdio.h>
unsigned kernel(unsigned, int);
unsigned next(void) { static unsigned x; return x += 13; }
int main(void) {
  printf("%u\n", kernel(7, 100));
  printf("%u\n", kernel(7, 0));
}
#endif
