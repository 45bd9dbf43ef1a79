// An internal global that nothing writes is as good as a constant. The one that is written
// must still be loaded.
// expect: load <= 2
#ifndef DRIVER
static int weights[4] = {3, 5, 7, 9};
static int offset = 100;
void set_offset(int v) { offset = v; }
void tick(void);
int kernel(int x) {
  tick();
  return weights[1] * x + weights[3] + offset;
}
#else
#include <stdio.h>
int kernel(int);
void set_offset(int);
void tick(void) { static int calls; if (calls++) set_offset(2000); }
int main(void) {
  printf("%d\n", kernel(2));
  printf("%d\n", kernel(4));
}
#endif
