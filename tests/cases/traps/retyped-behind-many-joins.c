// A write-back must not undo a later store of another type, however many joins lie between that
// store and the loop's exit.
// options: passes=promote
#ifndef DRIVER
#define MAYBE(k) if (skip[k] == 0) *p = k + 2;
#define SIX(k) MAYBE(k) MAYBE(k + 1) MAYBE(k + 2) MAYBE(k + 3) MAYBE(k + 4) MAYBE(k + 5)
void kernel(int *p, float *q, const long *skip, int trips) {
  for (int i = 0; i < trips; i++) {
    *p = 1;
    q[i] = 2.5f;
    SIX(0) SIX(6) SIX(12) SIX(18) SIX(24) SIX(30)
  }
}
#else
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void kernel(int *, float *, const long *, int);
int main(void) {
  long skip[36];
  memset(skip, 1, sizeof skip);
  void *memory = malloc(4 * sizeof(float));
  kernel((int *)memory + 3, memory, skip, 4);
  unsigned bits;
  memcpy(&bits, (char *)memory + 12, sizeof bits);
  printf("%x\n", bits);
  free(memory);
}
#endif
