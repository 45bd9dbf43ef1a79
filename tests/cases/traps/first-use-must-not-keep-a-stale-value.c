// A conditional load is made only at its first use if nothing in the loop can write it.
// input: late
#ifndef DRIVER
void kernel_written(int *a, const int *gain, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] < 0) a[i] = *gain + 1;
}
// The loads are on different paths, so that one has not run when the other has.
long kernel_either(const int *a, const long *low, const long *high, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] < 0) sum += *low;
    if (a[i] > 50) sum ^= *high;
  }
  return sum;
}
#else
#include <stdio.h>
void kernel_written(int *, const int *, long);
long kernel_either(const int *, const long *, const long *, long);
int main(void) {
  int a[100];
  long low = 3, high = 1000;
  for (int i = 0; i < 100; i++) a[i] = i % 3 ? -i : i;
  printf("%ld %ld ", kernel_either(a, &low, &high, 100), kernel_either(a + 51, &low, &high, 40));
  printf("%ld %ld\n", kernel_either(a, &low, 0, 50), kernel_either(a + 51, 0, &high, 1));
  kernel_written(a, a + 20, 100);
  printf("%d %d %d\n", a[19], a[20], a[22]);
}
#endif
