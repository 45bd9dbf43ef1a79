// A fill stays if the next loop reads an element, or leaves out an element or a byte.
// input: late
void look(void);
#ifndef DRIVER
#define FILL for (long i = 0; i < n; i++) a[i] = fill
void kernel_read(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n; i++) a[i] = b[i] + 1;
}
void kernel_shorter(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n - 1; i++) a[i] = i;
}
void kernel_shifted(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n; i++) a[i + 1] = i;
}
void kernel_every_other(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n; i += 2) a[i] = i;
}
void kernel_narrower(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n; i++) *(char *)&a[i] = i;
}
void kernel_conditional(int *a, const int *b, long n, int fill) {
  FILL;
  for (long i = 0; i < n; i++)
    if (i % 3) a[i] = i;
}
void kernel_observed(int *a, const int *b, long n, int fill) {
  FILL;
  look();
  for (long i = 0; i < n; i++) a[i] = i;
}
#else
#include <stdio.h>
typedef void Kernel(int *, const int *, long, int);
Kernel kernel_read, kernel_shorter, kernel_shifted, kernel_every_other, kernel_narrower;
Kernel kernel_conditional, kernel_observed;
static int a[9];
void look(void) {
  for (int i = 0; i < 9; i++) printf("%d ", a[i]), a[i] = 0;
  puts("");
}
int main(void) {
  Kernel *all[] = {kernel_read,     kernel_shorter,     kernel_shifted, kernel_every_other,
                   kernel_narrower, kernel_conditional, kernel_observed};
  for (int k = 0; k < 7; k++) all[k](a, a + 1, 8, -1000), look();
}
#endif
