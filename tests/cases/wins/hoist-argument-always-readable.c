// Every caller passes a local or a global, so a load that only some iterations make can run once,
// with no copy of the loop. The twins are also given null: directly, and through a pointer.
// options: no-growth
// expect: load <= 2
#ifndef DRIVER
#define SUM(name)                                                                                  \
  __attribute__((noinline)) static unsigned name(const unsigned *step, unsigned n) {               \
    unsigned sum = 0;                                                                              \
    for (unsigned i = 0; i < n; i++)                                                               \
      if (i % 3 == 2) sum = sum / *step + i;                                                       \
    return sum;                                                                                    \
  }
SUM(kernel)
SUM(given_null)
SUM(called_unseen)
unsigned steps[2] = {2, 3};
__attribute__((noinline)) static unsigned second(const unsigned *pair, unsigned n) {
  return kernel(pair + 1, n);
}
unsigned sums(unsigned step, unsigned n) {
  return kernel(&step, n) + second(steps, n) + given_null(steps, n) + called_unseen(steps, n);
}
static unsigned (*const table[])(const unsigned *, unsigned) = {0, called_unseen};
unsigned short_sums(unsigned n) { return given_null(0, n) + table[n - 1](0, n); }
#else
#include <stdio.h>
unsigned sums(unsigned, unsigned), short_sums(unsigned);
int main(void) { printf("%u %u\n", sums(5, 300), short_sums(2)); }
#endif
