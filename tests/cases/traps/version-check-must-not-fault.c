// The check before a versioned loop reads only what the loop would, or what shares a page with that.
#include <stddef.h>
struct Sink { char *data; size_t room, length; };
struct Table { int scale, enabled; };
struct Link { const int *step; };
#ifndef DRIVER
void kernel_no_trips(int *out, const int *step, long n) {
  for (long i = 0; i < n; i++) out[i] += *step;
}
void kernel_leaves_first(int *out, const int *step, long n) {
  for (long i = 0; i < n && out[i] >= 0; i++) out[i] += *step;
}
void kernel_switched_off(int *out, const int *step, const int *on, long n) {
  for (long i = 0; i < n; i++) {
    out[i] += 1;
    if (*on) out[i] += *step;
  }
}
// `scale` lies before a field that is always read.
void kernel_field_before(int *out, const struct Table *table, long n) {
  for (long i = 0; i < n; i++) {
    out[i] += table->enabled;
    if (i & 7) out[i] += table->enabled > i % 5 ? table->scale : 0;
  }
}
void kernel_append(struct Sink *sink, const char *text, long n) {
  for (long i = 0; i < n; i++) {
    size_t length = sink->length;
    if (text[i] != ' ') sink->data[length] = text[i], sink->length = length + 1;
  }
}
// The first store makes the link valid.
void kernel_repaired(const int **out, const struct Link *link, int *sums, const int *good, long n) {
  for (long i = 0; i < n; i++) {
    out[i] = good;
    sums[i] = *link->step;
  }
}
#else
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
void kernel_no_trips(int *, const int *, long), kernel_leaves_first(int *, const int *, long);
void kernel_switched_off(int *, const int *, const int *, long);
void kernel_field_before(int *, const struct Table *, long);
void kernel_append(struct Sink *, const char *, long);
void kernel_repaired(const int **, const struct Link *, int *, const int *, long);
int main(void) {
  size_t page = sysconf(_SC_PAGESIZE);
  char *closed = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *open = closed + page;
  mprotect(closed, page, PROT_NONE);
  static int out[200] = {-1}, off, good = 5;
  kernel_no_trips((int *)closed, (int *)closed, 0);
  kernel_no_trips((int *)closed, (int *)closed, -200);
  kernel_leaves_first(out, (int *)closed, 200);
  kernel_switched_off(out, (int *)closed, &off, 200);
  kernel_field_before(out, (struct Table *)(open - offsetof(struct Table, enabled)), 200);

  char blanks[200];
  memset(blanks, ' ', sizeof blanks);
  kernel_append((struct Sink *)(open - offsetof(struct Sink, length)), blanks, 200);

  static union { struct Link link; const int *all[200]; } links;
  links.link.step = (int *)closed;
  kernel_repaired(links.all, &links.link, out + 1, &good, 199);
  printf("%d %d %d\n", out[0], out[1], out[199]);
}
#endif
