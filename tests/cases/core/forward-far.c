// About ten thousand instructions, 2,048 of them stores, separate stores from their loads.
// expect: load == 0
#ifndef DRIVER
#define TIMES4(s) s s s s
#define TIMES2048(s) TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(s s)))))
unsigned kernel(unsigned *restrict tape, unsigned *out, unsigned x) {
  tape[0] = x;
  tape[5] = x * x;
  TIMES2048(x = x * 69069 + 1; out[x >> 26] = x;)
  return tape[0] * 3 + tape[5];
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, unsigned *, unsigned);
int main(void) {
  unsigned tape[6] = {0}, out[64] = {0}, sum = 0, r = kernel(tape, out, 12345);
  for (int i = 0; i < 64; i++) sum = sum * 31 + out[i];
  printf("%u %u %u %u\n", r, tape[0], tape[5], sum);
}
#endif
