// Only the last iteration's call is needed; it writes nothing and always returns.
// expect: call <= 1
#ifndef DRIVER
__attribute__((pure)) unsigned lookup(unsigned);
unsigned kernel(unsigned x, int n) {
  unsigned last = 0;
  for (int i = 0; i < n; i++) {
    last = lookup(x);
    x = x * 5 + 1;
  }
  return last + x;
}
#else
#include <stdio.h>
unsigned kernel(unsigned, int);
static unsigned table[7] = {70, 61, 52, 43, 34, 25, 16};
unsigned lookup(unsigned x) { return table[x % 7] + x / 2; }
int main(void) { printf("%u %u\n", kernel(3, 100), kernel(3, 0)); }
#endif
