// Each kernel writes a static through a pointer that got there by a way that is easy to overlook.
#ifndef DRIVER
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))
#define KERNEL(name, ...)                                                                          \
  static int name##_cell, name##_other;                                                            \
  APART static int *name##_find(int *cell, int *other, int n) { __VA_ARGS__ }                      \
  int kernel_##name(int n) {                                                                       \
    int *p = name##_find(&name##_cell, &name##_other, n);                                          \
    name##_cell = 1, name##_other = 10;                                                            \
    *p = 2;                                                                                        \
    return name##_cell + name##_other;                                                             \
  }
struct pair { int *first, *second; };
struct wide { int *at[12]; };
void lend(__attribute__((noescape)) int *);
int *echo(int *);
void *pool_take(void) __attribute__((malloc));
int *pool_last(void);

APART static void copy_bytes(void *to, const void *from, int n) {
  for (int i = 0; i < n; i++) ((char *)to)[i] = ((const char *)from)[i];
}
APART static int *nth(int n, ...) {
  va_list list;
  va_start(list, n);
  int *p = va_arg(list, int *);
  if (n) p = va_arg(list, int *);
  va_end(list);
  return p;
}
APART static int *last_of(struct wide w) { return w.at[11]; }
APART static struct pair both(int *a, int *b) { return (struct pair){a, b}; }
APART static int *read_at(int **p) { return *p; }
APART static int *left(int *a, int *b) { return a; }
APART static int *right(int *a, int *b) { return b; }
static int *(*const sides[])(int *, int *) = {left, right};

KERNEL(bytes, int *p = other; copy_bytes(&p, &cell, 8 * n); return p;)
KERNEL(copy, struct pair a = {other, cell}, b = {other, other};
       memcpy(&b, &a, 16 * n); return read_at(&b.second);)
KERNEL(shifted, struct wide w = {{other, other, cell}}; memmove(w.at, w.at + 1, 24);
       return read_at(w.at + 1);)
KERNEL(index, struct wide w = {{other, other}}; w.at[n] = cell; return read_at(w.at + 1);)
KERNEL(unaligned, char b[32]; memcpy(b + 4, &other, 8); memcpy(b + 12, &cell, 8); int *p;
       copy_bytes(b + 24, &n, n); memcpy(&p, b + 12, 8); return p;)
KERNEL(varargs, return nth(n, other, cell);)
KERNEL(by_value, struct wide w = {{other}}; w.at[11] = cell; return last_of(w);)
KERNEL(aggregate, return both(other, cell).second;)
KERNEL(table, return sides[n](other, cell);)
KERNEL(grown, int **v = malloc(8); *v = cell; v = realloc(v, 4096); return *v;)
KERNEL(exchange, static int *slot; __atomic_store_n(&slot, other, __ATOMIC_RELAXED);
       __atomic_exchange_n(&slot, cell, __ATOMIC_RELAXED); return read_at(&slot);)
KERNEL(tagged, return (int *)(((uintptr_t)cell | n) & ~(uintptr_t)1);)
KERNEL(outside, return echo(cell);)

// Outside code does not keep the pointer, but hands it back in.
static int lent;
int kernel_borrower(int *p) {
  lent = 1;
  *p = 2;
  return lent;
}
void kernel_lender(void) { lend(&lent); }

// An allocator that remembers what it handed out.
static int *block;
void take(void) { block = pool_take(); }
int kernel_pool(void) {
  int *mine = block, *theirs = pool_last();
  *mine = 1;
  *theirs = 2;
  return *mine;
}

// The only target of the pointer is one global, but it may still be null.
static int level, *route;
void attach(void) { route = &level; }
int kernel_unattached(int n) {
  int *p = route;
  for (int i = 0; i < n; i++) {
    if (p) *p += 1;
    level = level * 3 + 1;
  }
  return level + !p;
}
#else
#include <stdio.h>
#define ALL(X)                                                                                     \
  X(bytes) X(copy) X(shifted) X(index) X(unaligned) X(varargs) X(by_value) X(aggregate) X(table)   \
  X(grown) X(exchange) X(tagged) X(outside) X(unattached)
#define DECLARE(name) int kernel_##name(int);
#define RUN(name) printf(#name " %d\n", kernel_##name(1));
ALL(DECLARE)
int kernel_borrower(int *), kernel_pool(void);
void kernel_lender(void), take(void), attach(void);
void lend(int *p) { printf("%d\n", kernel_borrower(p)); }
int *echo(int *p) { return p; }
static int pool;
void *pool_take(void) { return &pool; }
int *pool_last(void) { return &pool; }
int main(void) {
  ALL(RUN)
  kernel_lender();
  take();
  attach();
  printf("%d %d\n", kernel_pool(), kernel_unattached(5));
}
#endif
