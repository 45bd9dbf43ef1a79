// A load takes the store before the loop, then the store of the previous iteration.
// The call uses the cell, so the stores stay.
// expect: load == 0
#ifndef DRIVER
void inspect(unsigned *);
void kernel(unsigned *state, int n) {
  *state = 1;
  for (int i = 0; i < n; i++) {
    unsigned next = *state * 3 + i;
    inspect(state);
    *state = next;
  }
}
#else
#include <stdio.h>
void kernel(unsigned *, int);
void inspect(unsigned *p) { printf("%u ", *p); *p = 999; }
int main(void) {
  for (int n = 0; n < 20; n = 3 * n + 1) {
    unsigned x = 77;
    kernel(&x, n);
    printf("-> %u\n", x);
  }
}
#endif
