// A branch or a switch on a forwarded constant gives way to the arm that it takes.
// Only the tests of the two loops remain.
// expect: icmp == 3
// expect: switch == 0
void note(int);
#ifndef DRIVER
int kernel(int *restrict mode, int n) {
  *mode = 2;
  do note(n); while (n-- & 1);
  int result = 1;
  if (*mode > 1) note(10), result = 20;
  else note(11);
  *mode = 3;
  do note(n); while (n-- & 1);
  switch (*mode) {
  case 1: note(1); return 0;
  case 3: note(3); // falls through
  case 4: note(4), result += 4; break;
  default: note(0);
  }
  return result;
}
#else
#include <stdio.h>
int kernel(int *, int);
void note(int what) { printf("%d ", what); }
int main(void) {
  int mode;
  printf("%d\n", kernel(&mode, 8));
}
#endif
