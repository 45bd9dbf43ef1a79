// A cell that the loop writes and never reads needs one store and no load.
// expect: load == 0
// expect: store <= 1
#ifndef DRIVER
void kernel(unsigned *last, unsigned x, int n) {
  for (int i = 0; i < n; i++) {
    x = x * 5 + i;
    *last = x;
  }
}
#else
#include <stdio.h>
void kernel(unsigned *, unsigned, int);
int main(void) {
  unsigned last = 0;
  kernel(&last, 3, 100);
  kernel(&last, 4, 0);
  printf("%u\n", last);
}
#endif
