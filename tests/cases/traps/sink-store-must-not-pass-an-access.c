// A store moves to the early exits only if nothing on the way reads or writes its bytes.
#ifndef DRIVER
int kernel_read(int *status, const int *in) {
  *status = -1;
  if (*in < 0) return 0;
  *status = 1;
  return 1;
}
int kernel_written(int *status, int *other, int fails) {
  *status = -1, *other = 5;
  if (fails) return 0;
  *status = 1;
  return 1;
}
// Each way out needs the store, also the one that only goes round again.
void kernel_continued(int *restrict out, const int *in, long n) {
  for (long i = 0; i < n; i++) {
    out[i] = -1;
    if (in[i] == 1) continue;
    if (in[i] == 2) break;
    out[i] = in[i];
  }
}
#else
#include <stdio.h>
int kernel_read(int *, const int *), kernel_written(int *, int *, int);
void kernel_continued(int *, const int *, long);
int main(void) {
  int status = 3, out[5] = {0};
  printf("%d ", kernel_read(&status, &status)), printf("%d ", status);
  printf("%d ", kernel_written(&status, &status, 1)), printf("%d\n", status);
  kernel_continued(out, (int[]){7, 1, 8, 2, 9}, 5);
  for (int i = 0; i < 5; i++) printf("%d\n", out[i]);
}
#endif
