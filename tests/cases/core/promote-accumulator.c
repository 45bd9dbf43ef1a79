// Two cells updated throughout a loop nest live in registers. Neither is touched if the
// loop never starts.
// expect: load <= 2
// expect: store <= 2
#ifndef DRIVER
struct totals { unsigned sum, hash; };
void kernel(struct totals *t, int rows) {
  for (int r = 0; r < rows; r++) {
    t->hash ^= r;
    for (int c = 0; c < 8; c++) {
      t->sum += r * c;
      t->hash = t->hash * 31 + t->sum;
    }
  }
}
#else
#include <stdio.h>
struct totals { unsigned sum, hash; };
void kernel(struct totals *, int);
int main(void) {
  struct totals t = {5, 9};
  kernel(0, 0);
  kernel(&t, 10);
  printf("%u %u\n", t.sum, t.hash);
}
#endif
