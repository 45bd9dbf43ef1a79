// A cell stored only sometimes is written back only if a store would have run.
// The second call passes read-only memory that the loop never stores to.
// expect: load <= 2
// expect: store <= 1
#ifndef DRIVER
void kernel(int *best, int n) {
  for (int i = 0; i < n; i++) {
    int score = i * 37 % 101 + i;
    if (score > *best) *best = score;
  }
}
#else
#include <stdio.h>
void kernel(int *, int);
static const int unbeatable = 1000;
int main(void) {
  int best = 0;
  kernel(&best, 100);
  kernel((int *)&unbeatable, 100);
  printf("%d\n", best);
}
#endif
