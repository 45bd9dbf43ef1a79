// p[3] is at least 12 bytes into its object, so it cannot be table[0]. It can be table[4].
// expect: load <= 4
#ifndef DRIVER
int table[8];
int kernel(int *p, int v) {
  table[0] = v;
  table[4] = v + 1;
  if (v) p[3] = 77;
  return table[0] * 100 + table[4];
}
#else
#include <stdio.h>
extern int table[8];
int kernel(int *, int);
int main(void) {
  int other[4];
  printf("%d\n", kernel(0, 0));
  printf("%d\n", kernel(other, 1));
  printf("%d\n", kernel(table, 2));
  printf("%d\n", kernel(table + 1, 3));
  printf("%d %d\n", other[3], table[3]);
}
#endif
