// Zero need not be stored where `calloc` or `memset` has put it, unless something else may have come since.
// expect: store <= 8
#include <stdlib.h>
#include <string.h>
typedef struct { long count; void *first; int flags; } List;
#ifndef DRIVER
List *kernel_new(int flags) {
  List *list = calloc(1, sizeof *list);
  if (list) list->count = 0, list->first = 0, list->flags = flags;
  return list;
}
void kernel_reset(List *list, float *other) {
  memset(list, 0, sizeof *list);
  list->first = 0;
  *other = 1;
  list->count = 0;
}
void kernel_must_store_each_lap(List *list, void (*visit)(List *), int laps) {
  memset(list, 0, sizeof *list);
  for (int lap = 0; lap < laps; lap++) list->count = 0, visit(list);
}
void kernel_must_store_unless_filled(List *list, int clear) {
  if (clear) memset(list, 0, sizeof *list);
  list->count = 0;
}
#else
#include <stdio.h>
List *kernel_new(int);
void kernel_reset(List *, float *);
void kernel_must_store_each_lap(List *, void (*)(List *), int);
void kernel_must_store_unless_filled(List *, int);
static void visit(List *list) { printf("%ld\n", list->count++); }
int main(void) {
  List *list = kernel_new(4);
  printf("%ld %p %d\n", list->count, list->first, list->flags);
  kernel_reset(list, (float *)list), visit(list);
  kernel_must_store_each_lap(list, visit, 4);
  kernel_must_store_unless_filled(list, 0), visit(list);
}
#endif
