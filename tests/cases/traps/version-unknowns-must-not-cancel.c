// Two amounts with the same bounds are not the same amount, so their difference is not zero.
#ifndef DRIVER
// Both bytes are at most 255.
void kernel_difference(int *middle, const unsigned char *a, const unsigned char *b, const int *step,
                       long n) {
  for (long i = 0; i < n; i++) middle[a[i] - b[i]] += *step;
}
// The walk can get as far up as down.
void kernel_walk(int *at, unsigned long turns, const int *step, long n) {
  for (long i = 0; i < n; i++) {
    at += turns >> i & 1 ? 1 : -1;
    *at += *step;
  }
}
// Either cursor moves by at most 3 in each iteration, so the distance between them is not constant.
void kernel_distance(int *counts, const unsigned char *widths, const int *step, long n) {
  long now = 0, kept = 0;
  for (long i = 0; i < n; i++) {
    now += widths[i] & 3;
    counts[i + (now - kept)] = *step + 1;
    kept = widths[i] & 4 ? now : kept;
    now = widths[i] & 8 ? kept : now;
  }
}
#else
#include <stdio.h>
typedef const unsigned char *Bytes;
void kernel_difference(int *, Bytes, Bytes, const int *, long);
void kernel_walk(int *, unsigned long, const int *, long);
void kernel_distance(int *, Bytes, const int *, long);
static int cells[600];
static void show_and_reset(void) {
  unsigned hash = 0;
  for (int i = 0; i < 600; i++) hash = hash * 31 + cells[i], cells[i] = i + 1;
  printf("%x\n", hash);
}
int main(void) {
  unsigned char a[60], b[60];
  for (int i = 0; i < 60; i++) a[i] = i * 7 % 13, b[i] = i * 5 % 11;
  for (int at = 290; at < 370; at++) {
    show_and_reset(), kernel_difference(cells + 300, a, b, cells + at, 60);
    show_and_reset(), kernel_walk(cells + 300, 0x3c0ff00f0f0783f, cells + at, 60);
    show_and_reset(), kernel_distance(cells + 300, a, cells + at, 60);
  }
  show_and_reset();
}
#endif
