// An index that wraps leaves the range that its start and its count suggest.
#ifndef DRIVER
void kernel_byte(int *out, const int *step, unsigned char at, int n) {
  for (int i = 0; i < n; i++) out[at++] += *step;
}
void kernel_signed_byte(int *out, const int *step, signed char at, int n) {
  for (int i = 0; i < n; i++) out[at--] += *step;
}
void kernel_word(int *out, const int *step, unsigned at, unsigned shift, int n) {
  for (int i = 0; i < n; i++) out[at + i + shift] += *step;
}
// The counter itself wraps before it meets its end.
void kernel_until(int *out, const int *step, unsigned char at, unsigned char end) {
  for (long i = 0; at != end; at += 3) out[i++] += *step;
}
void kernel_ring(int *out, const int *step, unsigned at, unsigned length, int n) {
  for (int i = 0; i < n; i++) {
    out[at] += *step;
    at = at + 1 == length ? 0 : at + 1;
  }
}
void kernel_masked(int *out, const int *step, int at, int mask, int n) {
  for (int i = 0; i < n; i++) out[at - i & mask] += *step;
}
#else
#include <stdio.h>
void kernel_byte(int *, const int *, unsigned char, int);
void kernel_signed_byte(int *, const int *, signed char, int);
void kernel_word(int *, const int *, unsigned, unsigned, int);
void kernel_until(int *, const int *, unsigned char, unsigned char);
void kernel_ring(int *, const int *, unsigned, unsigned, int);
void kernel_masked(int *, const int *, int, int, int);
static int a[512];
static void show_and_reset(void) {
  unsigned hash = 0;
  for (int i = 0; i < 512; i++) hash = hash * 31 + a[i], a[i] = i + 1;
  printf("%x\n", hash);
}
int main(void) {
  for (int *step = a; step < a + 512; step++) {
    show_and_reset(), kernel_byte(a + 128, step, 200, 100);
    show_and_reset(), kernel_signed_byte(a + 256, step, -90, 100);
    show_and_reset(), kernel_word(a + 128, step, -40, 50, 100);
    show_and_reset(), kernel_until(a + 128, step, 0, 190);
    show_and_reset(), kernel_until(a + 128, step, 250, 240);
    show_and_reset(), kernel_ring(a + 128, step, 30, 40, 100);
    show_and_reset(), kernel_ring(a + 128, step, 40, 40, 100);
    show_and_reset(), kernel_ring(a + 128, step, 0, 0, 100);
    show_and_reset(), kernel_masked(a + 256, step, 20, 63, 100);
    show_and_reset(), kernel_masked(a + 256, step, 20, -2, 100);
  }
  show_and_reset();
}
#endif
