// Elements are loaded before the loop only if the first iteration shows that they can be read.
#ifndef DRIVER
int kernel_window(const int *a, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] < 0) break;
    sum += a[i + 2];
  }
  return sum;
}
// The element comes from one of two later loads, and the loop may leave before either.
int kernel_selected(const int *a, const int *b, int first, long n) {
  const int *chosen = first ? a : b;
  int sum = 0;
  for (long i = 0; i < n; i++) {
    if (chosen[i] < 0) break;
    sum += a[i + 2] * b[i + 2];
  }
  return sum;
}
#else
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
int kernel_window(const int *, long), kernel_selected(const int *, const int *, int, long);
int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *open = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(open + page, page);
  int *last = (int *)(open + page) - 1, small[] = {1, 2, 3, 4, 5, 6, 7, 8};
  *last = -1;
  printf("%d %d\n", kernel_window(last, 9), kernel_window(small, 6));
  printf("%d %d\n", kernel_selected(last, small, 1, 9), kernel_selected(small, small + 1, 0, 5));
}
#endif
