// The rare call of a split loop sees memory up to date, and may change it, unmap it or end the loop.
// input: late
struct Meter { long total, limit; };
int flush(struct Meter *);
#ifndef DRIVER
void kernel(struct Meter *meter, const int *in, long n) {
  for (long i = 0; i < n; i++) {
    meter->total += in[i];
    if (__builtin_expect(meter->total > meter->limit, 0)) flush(meter);
  }
}
long kernel_branching_tail(struct Meter *meter, const int *in, long n) {
  long odd = 0;
  for (long i = 0; i < n; i++) {
    long value = in[i];
    meter->total += value;
    if (__builtin_expect(meter->total > meter->limit, 0)) {
      int answer = flush(meter);
      if (answer == 7) return -odd;
      if (answer & 1) odd++;
      value += answer;
    }
    if (value & 1) odd += value;
  }
  return odd;
}
#else
#include <stdio.h>
#include <sys/mman.h>
void kernel(struct Meter *, const int *, long);
long kernel_branching_tail(struct Meter *, const int *, long);
static int calls;
int flush(struct Meter *meter) {
  printf("%ld ", meter->total);
  if (meter->total >= 1000) return munmap(meter, sizeof *meter);
  meter->total = 1, meter->limit += 3;
  return ++calls;
}
static struct Meter *fresh(void) {
  struct Meter *meter = mmap(0, sizeof *meter, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  meter->limit = 40, calls = 0;
  return meter;
}
int main(void) {
  int in[200];
  for (int i = 0; i < 200; i++) in[i] = i == 59 ? 1000 : i % 9;
  kernel(fresh(), in, 60);
  printf("= %ld\n", kernel_branching_tail(fresh(), in, 60));
  printf("= %ld\n", kernel_branching_tail(fresh(), in + 60, 140));
}
#endif
