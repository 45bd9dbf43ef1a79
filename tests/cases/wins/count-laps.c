// A counter that only counts laps is worked out after its loop. One that the loop reads is not.
// input: late
// expect: add <= 1350
#ifndef DRIVER
typedef struct { unsigned char steps; long total; } Tally;
void kernel_by_index(Tally *t, char *out, long from, long to) {
  for (long i = from; i < to; i++) out[i] = i, t->steps += 3;
}
void kernel_by_pointer(Tally *t, long *from, long *to) {
  for (; from != to; from++) *from = (long)from, t->total -= 2;
}
void kernel_reads_it(Tally *t, long *out, long n) {
  for (long i = 0; i < n; i++) out[i] = t->total++;
}
#else
#include <stdio.h>
typedef struct { unsigned char steps; long total; } Tally;
void kernel_by_index(Tally *, char *, long, long);
void kernel_by_pointer(Tally *, long *, long *);
void kernel_reads_it(Tally *, long *, long);
int main(void) {
  static long words[1000];
  Tally tally = {5, 9};
  kernel_by_index(&tally, (char *)words, 20, 320);
  kernel_by_pointer(&tally, words, words + 1000);
  kernel_by_pointer(&tally, words, words + 1);
  kernel_reads_it(&tally, words, 500);
  printf("%d %ld %ld\n", tally.steps, tally.total, words[499]);
}
#endif
