// A pointer with more targets than points-to analysis lists still writes each of them.
#ifndef DRIVER
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define ALL(F) TEN(F, a) TEN(F, b) TEN(F, c) TEN(F, d)
#define DEFINE(name) static int name = 1;
#define CHOOSE(name) if (which-- == 0) chosen = &name;
#define ADD(name) +name
ALL(DEFINE)
int kernel(int which) {
  int *chosen = &a0;
  ALL(CHOOSE)
  *chosen = 2;
  return ALL(ADD);
}
#else
#include <stdio.h>
int kernel(int);
int main(void) {
  for (int which = 0; which < 40; which++) printf("%d\n", kernel(which));
}
#endif
