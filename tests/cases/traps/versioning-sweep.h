// The driver of the versioning cases. It puts each kernel's cell on every byte around its array, so
// a run-time check that misses one address changes a sum.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

extern const int count;
extern unsigned (*const kernels[])(char *array, char *cell, long trips, unsigned char parameter);

static jmp_buf failure;
void fail(long lap) { longjmp(failure, 1 + lap); }
void barrier(void) {}

static unsigned run(int kernel, char *array, int place, long trips, unsigned char parameter) {
  int failed = setjmp(failure);
  return failed ? -failed : kernels[kernel](array, array + place, trips, parameter);
}

int main(void) {
  static _Alignas(256) char memory[12000];
  static const unsigned char parameters[] = {0, 21, 120, 241};
  char *array = memory + 512;
  for (int kernel = 0; kernel < count; kernel++) {
    unsigned hash = 0;
    for (long trips = 100; trips <= 101; trips++)
      for (int parameter = 0; parameter < 4; parameter++)
        for (int place = -210; place < 410; place++) {
          memset(memory, 0, 1024);
          hash = hash * 31 + run(kernel, array, place, trips, parameters[parameter]);
        }
    printf("%d: %u\n", kernel, hash);
  }
}
