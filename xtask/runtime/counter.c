// Linked into instrumented programs: adds up the instructions they execute, and writes the totals
// to the file named by EXECUTED_COUNTS when they exit.
#include <stdio.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

enum { SLOTS = 32 };
static unsigned long counts[SLOTS];

void count_executed(int slot, unsigned long instructions) {
  if (__libc_single_threaded)
    counts[slot] += instructions;
  else
    __atomic_fetch_add(&counts[slot], instructions, __ATOMIC_RELAXED);
}

__attribute__((destructor)) static void report(void) {
  const char *path = getenv("EXECUTED_COUNTS");
  FILE *out = path ? fopen(path, "w") : NULL;
  if (!out)
    return;
  for (int slot = 0; slot < SLOTS; slot++)
    fprintf(out, "%lu\n", counts[slot]);
  fclose(out);
}
