// A search for the last write goes through indexes and caches once it is some way back. It must
// still find each kind of write there.
#ifndef DRIVER
#define EIGHT(p, i) p[i] = p[i + 1] = p[i + 2] = p[i + 3] = p[i + 4] = p[i + 5] = p[i + 6] = p[i + 7] = 2
#define MANY(p) EIGHT(p, 0), EIGHT(p, 8), EIGHT(p, 16), EIGHT(p, 24)

int global;
void set_global(void), keep(int *), set_kept(void);
__attribute__((noinline)) static void set(int *p) { *p = 2; }

int global_by_call(float *pad) { global = 1; set_global(); MANY(pad); return global; }
int global_by_pointer(float *pad, int *p) { global = 1; *p = 2; MANY(pad); return global; }
int pointer_by_global(float *pad, int *p) { *p = 1; global = 2; MANY(pad); return *p; }
int pointer_by_call(float *pad, int *p) { *p = 1; set_global(); MANY(pad); return *p; }
int restricted_by_call(float *pad, int *restrict p) {
  keep(p);
  *p = 1;
  set_kept();
  MANY(pad);
  return *p;
}
int local_by_call(float *pad) { int local = 1; set(&local); MANY(pad); return local; }

// The stores miss q[40], which says nothing about *p.
int after_a_search_with_another_base(float *pad, int *p, int *q) {
  int before = *p + q[40];
  MANY(q);
  MANY(pad);
  int same = q[40];
  return before + same + 10 * *p;
}

// The first load cannot follow the store to *q, but the second can.
int after_a_search_from_elsewhere(float *pad, float *more, int *p, int *q, int skip) {
  int sum = *p + p[1];
  if (skip & 2) goto out;
  if (skip == 1) { *q = 3; goto out; }
  MANY(pad);
  MANY(more);
  sum += p[1];
out:
  MANY((pad + 32));
  return sum + 10 * *p;
}

// The stores miss one byte behind p, which says nothing about a load too large to look up by offset.
typedef int Wide __attribute__((vector_size(128), aligned(4)));
int wide_after_a_narrow_search(int *p, int trips) {
  Wide sum = {0};
  int bytes = 0;
  for (int i = 0; i < trips; i++) {
    bytes += *((char *)p + 1000);
    sum += *(Wide *)p;
    p[0] = i + 7;
    MANY((p + 32)), MANY((p + 64));
  }
  return sum[0] + bytes;
}

// Small reads behind the same pointer keep a large write alive.
int large_write_is_read(int *restrict p, const char *restrict from, const float *restrict pad) {
  __builtin_memcpy(p, from, 128);
  int seen = p[3];
#define FOUR(i) pad[i] + pad[i + 1] + pad[i + 2] + pad[i + 3]
  float sum = FOUR(0) + FOUR(4) + FOUR(8) + FOUR(12) + FOUR(16) + FOUR(20) + FOUR(24) + FOUR(28);
  __builtin_memset(p, 0, 128);
  return seen + (int)sum;
}
#else
#include <stdio.h>
extern int global;
static int *kept;
void keep(int *p) { kept = p; }
void set_kept(void) { *kept = 2; }
void set_global(void) { global = 2; }
int global_by_call(float *), global_by_pointer(float *, int *), pointer_by_global(float *, int *);
int pointer_by_call(float *, int *), restricted_by_call(float *, int *), local_by_call(float *);
int after_a_search_with_another_base(float *, int *, int *);
int after_a_search_from_elsewhere(float *, float *, int *, int *, int);
int wide_after_a_narrow_search(int *, int);
int large_write_is_read(int *, const char *, const float *);
int main(void) {
  float pad[64] = {0};
  int array[256] = {0}, cell = 0;
  char text[128] = "enough text to reach the fourth element";
  printf("%d\n", global_by_call(pad));
  printf("%d\n", global_by_pointer(pad, &global));
  printf("%d\n", pointer_by_global(pad, &global));
  printf("%d\n", pointer_by_call(pad, &global));
  printf("%d\n", restricted_by_call(pad, &cell));
  printf("%d\n", local_by_call(pad));
  printf("%d\n", after_a_search_with_another_base(pad, array + 5, array));
  printf("%d\n", after_a_search_from_elsewhere(pad, pad, array, array, 1));
  printf("%d\n", wide_after_a_narrow_search(array, 3));
  printf("%d\n", large_write_is_read(array, text, pad));
}
#endif
