// The command line of a file of kernels: no argument lists them, a name runs one, and `--overlap`
// runs them all on short loops and overlapping buffers.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 2048, ROUNDS = 100000 };

typedef struct { const char *name; uint64_t (*run)(void); } Kernel;

// The list ends with a null name.
static int drive(char **argv, const Kernel *kernels, void (*overlap)(void)) {
  if (argv[1] && !strcmp(argv[1], "--overlap")) overlap();
  for (const Kernel *kernel = kernels; kernel->name; kernel++) {
    if (!argv[1]) puts(kernel->name);
    if (!argv[1] || strcmp(argv[1], kernel->name)) continue;
    uint64_t checksum = 0;
    for (int round = 0; round < ROUNDS; round++) checksum = checksum * 31 + kernel->run();
    printf("%lu\n", checksum);
  }
  return 0;
}
