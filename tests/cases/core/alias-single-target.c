// The pointer can only be the address of `level`, and the store fills that global.
// At most the load of the pointer remains.
// expect: load <= 1
#ifndef DRIVER
int level;
static int *route;
void attach(void) { route = &level; }
int kernel(int v) {
  *route = v * 3;
  return level + 1;
}
#else
#include <stdio.h>
extern int level;
void attach(void);
int kernel(int);
int main(void) {
  attach();
  int r = kernel(14);
  printf("%d %d\n", r, level);
}
#endif
