// A cell accessed as a word, a half and a byte is promoted all the same.
// expect: load <= 3
// expect: store <= 3
#ifndef DRIVER
union reg { unsigned word; unsigned short half[2]; unsigned char byte[4]; };
void kernel(union reg *r, int n) {
  for (int i = 0; i < n; i++) {
    r->word = r->word * 5 + i;
    r->byte[1] ^= i;
    r->half[1] += r->byte[0];
  }
}
#else
#include <stdio.h>
union reg { unsigned word; unsigned short half[2]; unsigned char byte[4]; };
void kernel(union reg *, int);
int main(void) {
  union reg r = {0x89abcdef};
  kernel(0, 0);
  kernel(&r, 100);
  printf("%x\n", r.word);
}
#endif
