// An element is not carried to the next iteration past a store that may change it.
#ifndef DRIVER
void kernel_after(int *a, int *other, long n) {
  for (long i = 1; i < n; i++) a[i] = a[i - 1] + 3, other[i] = i;
}
void kernel_before(int *a, int *other, long n) {
  for (long i = 1; i < n; i++) other[i] = i, a[i] = a[i - 1] + 3;
}
void kernel_window(int *out, const int *a, long n) {
  for (long i = 0; i < n; i++) out[i] = a[i] + a[i + 3];
}
void kernel_byte(int *a, long n) {
  for (long i = 1; i < n; i++) {
    a[i] = a[i - 1] + 300;
    if (i % 3 == 0) ((char *)(a + i))[1] = 0;
  }
}
#else
#include <stdio.h>
void kernel_after(int *, int *, long), kernel_before(int *, int *, long);
void kernel_window(int *, const int *, long), kernel_byte(int *, long);
static int a[128];
static void show_and_reset(void) {
  unsigned hash = 0;
  for (int i = 0; i < 128; i++) hash = hash * 31 + a[i], a[i] = i * i;
  printf("%x\n", hash);
}
int main(void) {
  for (int shift = -5; shift <= 5; shift++) {
    show_and_reset(), kernel_after(a + 10, a + 10 + shift, 100);
    show_and_reset(), kernel_before(a + 10, a + 10 + shift, 100);
    show_and_reset(), kernel_window(a + 10 + shift, a + 10, 100);
  }
  show_and_reset(), kernel_byte(a, 100);
  show_and_reset();
}
#endif
