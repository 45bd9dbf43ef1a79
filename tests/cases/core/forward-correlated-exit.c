// Of the loop's three exits, only the two that store lead to the load.
// expect: load == 0
#ifndef DRIVER
int probe(int *, int);
int kernel(int *slot, int from, int to) {
  for (int i = from; i < to; i++) {
    int key = probe(slot, i);
    if (key > 0) { *slot = key; goto found; }
    if (probe(slot, -i) < 0) { *slot = -i; goto found; }
  }
  probe(slot, 0);
  return 0;
found:
  if (from & 1) slot[1] = from;
  return *slot * 2;
}
#else
#include <stdio.h>
int kernel(int *, int, int);
int probe(int *slot, int i) { *slot += 100; return i == 4 ? 44 : i == -8 ? -1 : 0; }
int main(void) {
  for (int from = 0; from < 13; from++) {
    int a[2] = {1, 2}, r = kernel(a, from, 12);
    printf("%d: %d %d\n", r, a[0], a[1]);
  }
}
#endif
