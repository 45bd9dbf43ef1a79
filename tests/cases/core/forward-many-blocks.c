// About a thousand blocks, half of them with a call, separate stores from their loads.
// expect: load == 0
#ifndef DRIVER
#define TIMES4(s) s s s s
#define TIMES512(s) TIMES4(TIMES4(TIMES4(TIMES4(s s))))
void note(unsigned);
unsigned kernel(unsigned *restrict tape, unsigned x) {
  tape[1] = x;
  tape[2] = ~x * 5;
  TIMES512(x = x * 69069 + 1; if (x >> 31) note(x);)
  return tape[1] * 3 + tape[2];
}
#else
#include <stdio.h>
unsigned kernel(unsigned *, unsigned);
static unsigned sum;
void note(unsigned x) { sum = sum * 31 + x; }
int main(void) {
  // Starting values that differ in the top bit take opposite arms at every branch.
  for (unsigned top = 0; top < 2; top++) {
    unsigned tape[3] = {0}, r = kernel(tape, top << 31 | 12345);
    printf("%u %u %u %u\n", r, tape[1], tape[2], sum);
  }
}
#endif
