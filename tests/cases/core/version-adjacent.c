// Ranges that touch but share no byte take the fast copy, for either sign of stride: one load a call.
// expect: load <= 6
#ifndef DRIVER
void kernel_up(int *out, const int *base, long n) {
  for (long i = 0; i < n; i++) out[i] = *base + i;
}
void kernel_down(int *out, const int *base, long n) {
  for (long i = n - 1; i >= 0; i--) out[i] = *base + i;
}
void kernel_pointers(int *out, int *end, const int *base) {
  while (end != out) *--end = *base;
}
#else
#include <stdio.h>
void kernel_up(int *, const int *, long), kernel_down(int *, const int *, long);
void kernel_pointers(int *, int *, const int *);
int main(void) {
  static int a[202] = {[0] = 7, [201] = 11};
  for (int at = 0; at <= 201; at += 201) {
    kernel_up(a + 1, a + at, 200), printf("%d %d ", a[1], a[200]);
    kernel_down(a + 1, a + 201 - at, 200), printf("%d %d ", a[1], a[200]);
    kernel_pointers(a + 1, a + 201, a + at), printf("%d %d\n", a[1], a[200]);
  }
}
#endif
