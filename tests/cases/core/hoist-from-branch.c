// Arithmetic that cannot trap rises out of nested branches, and then out of the loop.
// expect: mul <= 2
#ifndef DRIVER
void left(unsigned), right(unsigned);
void kernel(unsigned a, unsigned b, int n) {
  for (int i = 0; i < n; i++)
    if (i % 5) {
      if (i & 1) left(a * b);
      else right((a | 8) * (b ^ 9));
    }
}
#else
#include <stdio.h>
void kernel(unsigned, unsigned, int);
static unsigned sum;
void left(unsigned x) { sum = sum * 3 + x; }
void right(unsigned x) { sum = sum * 5 + x; }
int main(void) {
  kernel(6, 21, 100);
  printf("%u\n", sum);
}
#endif
