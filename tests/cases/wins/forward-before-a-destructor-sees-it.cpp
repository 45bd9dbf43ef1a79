// A local that only a landing pad hands to a destructor has not escaped on the normal path. One that a
// handler hands on, before it rejoins that path, has.
// expect: load <= 2
struct Guard { int count; ~Guard(); };
void step(int);
void keep(int *);
#ifndef DRIVER
int kernel_unwinding() {
  Guard guard{5};
  step(0);
  guard.count += 2;
  step(0);
  return guard.count;
}
int kernel_must_reload_after_handler() {
  int count = 1;
  try {
    step(1);
  } catch (...) {
    keep(&count);
  }
  count += 2;
  step(2);
  return count;
}
#else
#include <cstdio>
static int *kept;
Guard::~Guard() { std::printf("%d\n", count); }
void keep(int *it) { kept = it; }
void step(int how) {
  if (how == 1) throw how;
  if (how == 2) *kept *= 10;
}
int kernel_unwinding(), kernel_must_reload_after_handler();
int main() { std::printf("%d\n", kernel_unwinding() * 100 + kernel_must_reload_after_handler()); }
#endif
