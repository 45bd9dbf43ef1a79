// A sum that wraps must not be described by an equal sum that cannot, in a branch that is not taken.
#ifndef DRIVER
struct View { int origin, shift, step; };
long kernel(int *out, const struct View *view, const long *marks, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++) {
    int origin = view->origin, shift = view->shift;
    if (marks[i]) sum += marks[i + (origin + shift)];
    out[i + (int)((unsigned)origin + shift)] += view->step;
  }
  return sum;
}
#else
#include <limits.h>
#include <stdio.h>
struct View { int origin, shift, step; };
long kernel(int *, const struct View *, const long *, long);
int main(void) {
  static long marks[64];
  static struct { struct View view; int after[64]; } memory = {{INT_MIN, INT_MIN, 3}};
  kernel(&memory.view.step, &memory.view, marks, 60);
  printf("%d %d\n", memory.view.step, memory.after[50]);
}
#endif
