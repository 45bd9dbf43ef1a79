// Pointers in different fields of one object keep their own targets, through a copy and an indirect
// call too.
// expect: load <= 4
// expect: store <= 1
#ifndef DRIVER
struct job { long count; unsigned *from, *to; };
static unsigned sources[2] = {3, 4}, sinks[2];
static void kernel(const struct job *job) {
  unsigned *from = job->from, *to = job->to;
  for (int i = 0; i < 100; i++) *to = *to * 3 + *from;
}
static void idle(const struct job *job) {}
static void (*const steps[])(const struct job *) = {idle, kernel};
static struct job current;
void prepare(int n) {
  struct job job = {n, sources + n, sinks + n};
  sources[n] += n;
  current = job;
}
unsigned run(int step) {
  struct job job = current;
  steps[step](&job);
  return sinks[1];
}
#else
#include <stdio.h>
void prepare(int);
unsigned run(int);
int main(void) {
  prepare(1);
  printf("%u\n", run(1));
}
#endif
