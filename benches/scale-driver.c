// Runs a generated function `f` and prints a checksum of all that it can reach.
#include <stdio.h>

typedef unsigned long word;
word f(word *, word *, word), p[40000], q[40000];

word *pick(word *from, int i) { return from + i % 7; }

int main(void) {
  for (int i = 0; i < 40000; i++) q[i] = i < 30000 ? 1 + i * 7919 % 997 : -1;
  word sum = f(p, q, 100003) * 31;
  sum += f(p, q, 996);
  for (int i = 0; i < 40000; i++) sum = sum * 31 + p[i] + q[i];
  printf("%lu\n", sum);
}
