// A chain of arithmetic rises as far as its operands allow: a * b out of both loops,
// the product with the call's result out of the inner one.
// expect: mul <= 16
#ifndef DRIVER
unsigned next_key(void);
unsigned kernel(unsigned a, unsigned b, int rows, int cols) {
  unsigned s = 0;
  for (int r = 0; r < rows; r++) {
    unsigned key = next_key();
    for (int c = 0; c < cols; c++) s = (s + c) ^ (((a * b) ^ 5) * key);
  }
  return s;
}
#else
#include <stdio.h>
unsigned kernel(unsigned, unsigned, int, int);
unsigned next_key(void) { static unsigned key; return key += 17; }
int main(void) {
  printf("%u\n", kernel(3, 11, 10, 21));
  printf("%u\n", kernel(5, 7, 0, 4));
  printf("%u\n", kernel(5, 7, 3, 0));
}
#endif
