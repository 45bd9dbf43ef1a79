// A bound, a base or a cursor in memory may be overwritten by the loop, or be one with another cell.
// flags: -fno-strict-aliasing
struct Span { long *data, length; };
#ifndef DRIVER
void kernel_bound(long *out, const long *n) {
  for (long i = 0; i < *n; i++) out[i] = 90;
}
void kernel_base(const struct Span *span, long *other) {
  for (long i = 0; i < span->length; i++) span->data[i] = i % 2 ? 80 : (long)other;
}
void kernel_cursor(long *out, long *count, long n) {
  for (long i = 0; i < n; i++) out[(*count)++] = i % 50;
}
void kernel_two_cells(long *sum, int *count, const long *in, long n) {
  for (long i = 0; i < n; i++) *sum += in[i], *count += 1;
}
void kernel_rows(long *sums, const long *in, long rows, long width) {
  for (long y = 0; y < rows; y++)
    for (long x = 0; x < width; x++) sums[y] += in[y * width + x];
}
void kernel_recurrence(long *a, long *b, long n) {
  for (long i = 1; i < n; i++) a[i] = a[i - 1] + 3, b[i] = i;
}
#else
#include <stdio.h>
void kernel_bound(long *, const long *), kernel_base(const struct Span *, long *);
void kernel_cursor(long *, long *, long), kernel_two_cells(long *, int *, const long *, long);
void kernel_rows(long *, const long *, long, long), kernel_recurrence(long *, long *, long);
static long a[512];
static void show_and_reset(void) {
  unsigned long hash = 0;
  for (int i = 0; i < 512; i++) {
    int is_address = (unsigned long)(a[i] - (long)a) < sizeof a;
    hash = hash * 31 + (is_address ? a[i] - (long)a : a[i]), a[i] = 70;
  }
  printf("%lx\n", hash);
}
int main(void) {
  for (long *cell = a + 20; cell < a + 220; cell++) {
    show_and_reset(), kernel_bound(a + 100, cell);
    if ((cell - a) % 2 == 0) {
      show_and_reset(), cell[0] = (long)(a + 100), kernel_base((struct Span *)cell, a + 300);
    }
    show_and_reset(), *cell = 0, kernel_cursor(a + 100, cell, 100);
    show_and_reset(), kernel_two_cells(a + 100, (int *)cell, a + 300, 100);
    show_and_reset(), kernel_two_cells(a + 100, (int *)cell + 1, a + 110, 100);
    show_and_reset(), kernel_rows(cell, a + 60, 30, 5);
    show_and_reset(), kernel_recurrence(a + 120, cell, 90);
  }
  show_and_reset();
}
#endif
