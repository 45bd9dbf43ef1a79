// An index that a mask or a wrap keeps in a ring has a range. It may start outside that range, and the
// ring may hold the index itself.
// input: late
// expect: load <= 2400
#ifndef DRIVER
typedef struct { unsigned char *ring; unsigned head, size; } Window;
void kernel_masked(Window *w, const unsigned char *bytes, long n) {
  for (long i = 0; i < n; i++) w->ring[w->head] = bytes[i], w->head = (w->head + 1) & w->size;
}
void kernel_wrapped(Window *w, const unsigned char *bytes, long n) {
  for (long i = 0; i < n; i++) {
    w->ring[w->head] = bytes[i];
    w->head = w->head + 1 == w->size ? 0 : w->head + 1;
  }
}
#else
#include <stddef.h>
#include <stdio.h>
typedef struct { unsigned char *ring; unsigned head, size; } Window;
void kernel_masked(Window *, const unsigned char *, long);
void kernel_wrapped(Window *, const unsigned char *, long);
static struct { unsigned char ring[256]; Window window; } it;
int main(void) {
  static unsigned char bytes[1000];
  for (int i = 0; i < 1000; i++) bytes[i] = i % 5 + 3;
  for (int wraps = 0; wraps < 2; wraps++) {
    void (*kernel)(Window *, const unsigned char *, long) = wraps ? kernel_wrapped : kernel_masked;
    it.window = (Window){it.ring, 7, 63};
    kernel(&it.window, bytes, 1000);
    printf("%u %d\n", it.window.head, it.ring[5]);
    it.window = (Window){it.ring, sizeof it.ring + offsetof(Window, head), 63};
    it.window.head += 4;
    kernel(&it.window, bytes, wraps ? 3 : 40);
    printf("%u %u\n", it.window.head, it.window.size);
  }
}
#endif
