// A call that only reads memory leaves a loop that writes none.
// expect: call <= 1
#ifndef DRIVER
__attribute__((pure)) unsigned length(const char *);
unsigned kernel(const char *text, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s = s * 3 + length(text);
  return s;
}
#else
#include <stdio.h>
#include <string.h>
unsigned kernel(const char *, int);
unsigned length(const char *text) { return strlen(text); }
int main(void) { printf("%u %u\n", kernel("ballast", 100), kernel(0, 0)); }
#endif
