#include "csmith.h"

#include <stdlib.h>
#include <sys/time.h>

uint64_t crc32_context;

// One program in ten never ends. The first run of each is cut off early, so that those cost little.
void platform_main_begin(void) {
  if (getenv("GIVE_UP_EARLY"))
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 50000}, NULL);
}

void crc32_gentab(void) {}

void transparent_crc(uint64_t value, const char *name, int verbose) {
  crc32_context = (crc32_context ^ value) * 0x9e3779b97f4a7c15U;
  crc32_context ^= crc32_context >> 32;
  if (verbose)
    printf("%s %llx\n", name, (unsigned long long)value);
}

void platform_main_end(uint64_t checksum, int verbose) {
  (void)verbose;
  printf("%llx\n", (unsigned long long)checksum);
}
