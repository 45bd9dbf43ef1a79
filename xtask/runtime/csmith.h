// Stands in for Csmith's own header. The checksum is compiled once, in csmith.c, instead of with
// each program.
#include <limits.h>
#include <stdint.h>

void platform_main_begin(void);
void platform_main_end(uint64_t checksum, int verbose);
void crc32_gentab(void);
void transparent_crc(uint64_t value, const char *name, int verbose);
int printf(const char *format, ...);
extern uint64_t crc32_context;

#ifdef MATH_HEADER
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <float.h>
float fabsf(float), ldexpf(float, int);
double fabs(double), ldexp(double, int);
#include MATH_HEADER
#endif
