// A constant that reaches a zero extension through memory is still extended with zeros.
#ifndef DRIVER
void kernel(unsigned char *skip, int *a, const int *step, int n) {
  *skip = 200;
  for (int i = 0; i < n; i++) a[*skip + i] += *step;
}
#else
#include <stdio.h>
void kernel(unsigned char *, int *, const int *, int);
int main(void) {
  for (int at = 0; at < 400; at += 10) {
    int cells[400];
    unsigned char skip;
    unsigned hash = 0;
    for (int i = 0; i < 400; i++) cells[i] = i + 1;
    kernel(&skip, cells + 60, cells + at, 100);
    for (int i = 0; i < 400; i++) hash = hash * 31 + cells[i];
    printf("%x\n", hash);
  }
}
#endif
