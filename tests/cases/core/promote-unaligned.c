// The new load and store may not claim the alignment of an access that might not run.
// The second call passes an odd address, on which an aligned vector access faults on x86.
// expect: load <= 2
// expect: store <= 2
#ifndef DRIVER
typedef unsigned aligned __attribute__((vector_size(16)));
typedef unsigned loose __attribute__((vector_size(16), aligned(1)));
void kernel(void *p, int is_aligned, unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    if (is_aligned) *(aligned *)p *= 3;
    *(loose *)p += (aligned){1, 2, 3, 4} + i;
  }
}
#else
#include <stdio.h>
void kernel(void *, int, unsigned);
int main(void) {
  _Alignas(16) unsigned char bytes[32] = {1, 2, 3};
  kernel(bytes, 1, 50);
  kernel(bytes + 1, 0, 50);
  for (int i = 0; i < 18; i++) printf("%02x", bytes[i]);
  puts("");
}
#endif
