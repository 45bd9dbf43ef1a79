// A sum that ends where it began must still be written back if a store of another type came between.
#ifndef DRIVER
void kernel_readable(int sum[static 1], float *scratch, const long *amounts, long n) {
  for (long i = 0; i < n; i++)
    if (amounts[i]) {
      int old = *sum;
      *scratch = i;
      *sum = old + (int)amounts[i];
    }
}
int kernel_in_register(int *sum, float *scratch, const long *amounts, long n) {
  int now = *sum;
  for (long i = 0; i < n; i++)
    if (amounts[i]) *scratch = i, *sum = now += (int)amounts[i];
  return now;
}
#else
#include <stdio.h>
#include <stdlib.h>
void kernel_readable(int *, float *, const long *, long);
int kernel_in_register(int *, float *, const long *, long);
int main(void) {
  long amounts[] = {0, 5, 0, -5, 0};
  void *cell = malloc(4);
  *(int *)cell = 7, kernel_readable(cell, cell, amounts, 5), printf("%d\n", *(int *)cell);
  *(int *)cell = 7, kernel_in_register(cell, cell, amounts, 5), printf("%d\n", *(int *)cell);
}
#endif
