// A bounds check that the check makes for all laps still fails in the lap in which it did.
struct Vector { char *data; unsigned long length; };
_Noreturn void out_of_bounds(long index);
#ifndef DRIVER
void kernel_up(const struct Vector *v, unsigned long from, unsigned long to) {
  for (unsigned long i = from; i < to; i++) {
    if (i >= v->length) out_of_bounds(i);
    v->data[i] += 1;
  }
}
void kernel_by_three(const struct Vector *v, unsigned long from, unsigned long to) {
  for (unsigned long i = from; i < to; i += 3) {
    if (i + 1 >= v->length) out_of_bounds(i);
    v->data[i] += 1;
  }
}
void kernel_inclusive(const struct Vector *v, unsigned long from, unsigned long to) {
  for (unsigned long i = from; i != to; i++) {
    if ((long)i > (long)v->length) out_of_bounds(i);
    v->data[i] += 1;
  }
}
// The loop's own test comes before the bounds check, which so misses the last lap.
void kernel_test_first(const struct Vector *v, unsigned long from, unsigned long to) {
  for (unsigned long i = from;; i++) {
    v->data[i] += 1;
    if (i == to) break;
    if (i + 1 == v->length) out_of_bounds(i);
  }
}
void kernel_down(const struct Vector *v, unsigned long from, unsigned long to) {
  for (unsigned long i = to; i > from; i--) {
    if (i <= v->length - 195) out_of_bounds(i);
    v->data[i] += 1;
  }
}
#else
#include <setjmp.h>
#include <stdio.h>
typedef void Kernel(const struct Vector *, unsigned long, unsigned long);
Kernel kernel_up, kernel_by_three, kernel_inclusive, kernel_test_first, kernel_down;
static jmp_buf back;
_Noreturn void out_of_bounds(long index) { printf("at %ld: ", index), longjmp(back, 1); }
static void run(Kernel *kernel, unsigned long length, unsigned long from, unsigned long to) {
  static char bytes[256];
  unsigned hash = 0;
  if (!setjmp(back)) kernel(&(struct Vector){bytes, length}, from, to);
  for (int i = 0; i < 256; i++) hash = hash * 31 + bytes[i], bytes[i] = 0;
  printf("%x\n", hash);
}
int main(void) {
  Kernel *all[] = {kernel_up, kernel_by_three, kernel_inclusive, kernel_test_first, kernel_down};
  unsigned long lengths[] = {0, 3, 200, 1ul << 62, 1ul << 63, -1};
  for (int k = 0; k < 5; k++)
    for (int l = 0; l < 6; l++)
      for (int from = 0; from < 8; from++)
        for (int to = 195; to < 206; to++) run(all[k], lengths[l], from, to);
}
#endif
