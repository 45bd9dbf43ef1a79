// More loops in C: queues, coders and matrices. -DIDEAL gives the compiler the missing facts.
#include <stddef.h>
#include <stdint.h>

typedef struct { int *slots; int next, length, sum; } Average;
typedef struct { uint32_t state[4]; uint32_t rounds; } Mixer;
typedef struct { double *cells; int rows, columns; double factor; } Matrix;
typedef struct { const char *at, *end; unsigned lines; } Scanner;
typedef struct { uint8_t table[256]; uint8_t *to; size_t written; } Mapper;
typedef struct { int16_t *samples; unsigned count; int16_t low, high; } Clip;

void smooth_over(Average *, const int *, int);
void scramble(Mixer *, uint32_t *, unsigned);
void scale(Matrix *);
void count_lines(Scanner *);
void translate(Mapper *, const uint8_t *, size_t);
void clamp(Clip *);

#ifndef DRIVER
#ifdef IDEAL
#define ONLY restrict
#else
#define ONLY
#endif

void smooth_over(Average *ONLY a, const int *in, int n) {
  for (int i = 0; i < n; i++) {
    a->sum += in[i] - a->slots[a->next];
    a->slots[a->next] = in[i];
    if (++a->next == a->length) a->next = 0;
  }
}

void scramble(Mixer *ONLY m, uint32_t *words, unsigned n) {
  while (n--) {
    m->state[0] += m->state[1];
    m->state[2] ^= m->state[0];
    *words++ ^= m->state[2];
    m->state[1] = m->state[1] << 7 | m->state[1] >> 25;
    m->rounds++;
  }
}

void scale(Matrix *ONLY m) {
  for (int r = 0; r < m->rows; r++)
    for (int c = 0; c < m->columns; c++) m->cells[r * m->columns + c] *= m->factor;
}

void count_lines(Scanner *ONLY s) {
  for (; s->at != s->end; s->at++) s->lines += *s->at == '\n';
}

void translate(Mapper *ONLY m, const uint8_t *from, size_t n) {
  for (size_t i = 0; i < n; i++) m->to[m->written++] = m->table[from[i]];
}

void clamp(Clip *ONLY c) {
  for (unsigned i = 0; i < c->count; i++) {
    int16_t x = c->samples[i] * 3;
    c->samples[i] = x < c->low ? c->low : x > c->high ? c->high : x;
  }
}

#else
#include "driver/main.h"

static uint8_t bytes[N], output[N];
static int ints[N], slots[100];
static int16_t shorts[N];
static double doubles[N];
static Mapper mapper;

static uint64_t run_smooth_over(void) {
  static Average average = {slots, 0, 100, 0};
  return smooth_over(&average, ints, N), average.sum;
}
static uint64_t run_scramble(void) {
  static Mixer mixer = {{1, 2, 3, 4}, 0};
  return scramble(&mixer, (uint32_t *)ints, N), ints[9] + mixer.rounds;
}
static uint64_t run_scale(void) { return scale(&(Matrix){doubles, 32, N / 32, -1}), doubles[9] > 0; }
static uint64_t run_count_lines(void) {
  Scanner scanner = {(char *)bytes, (char *)bytes + N, 0};
  return count_lines(&scanner), scanner.lines;
}
static uint64_t run_translate(void) {
  return mapper.to = output, mapper.written = 0, translate(&mapper, bytes, N), output[9];
}
static uint64_t run_clamp(void) { return clamp(&(Clip){shorts, N, -99, 999}), shorts[9]; }

static void overlap(void) {
  for (int n = 0; n < 50; n = 3 * n + 1) {
    Average average = {&average.sum, 0, 1, 5};
    smooth_over(&average, ints, n);
    Mixer mixer = {{1, 2, 3, 4}, 0};
    scramble(&mixer, mixer.state, n % 5);
    Matrix matrix = {&matrix.factor, n > 0, 1, 3};
    scale(&matrix);
    Scanner scanner = {(char *)&scanner.lines, (char *)&scanner.lines + n % 5, 0x0a0a09};
    count_lines(&scanner);
    mapper.to = mapper.table, mapper.written = 1, translate(&mapper, bytes, n);
    Clip clip = {&clip.low, n % 3, -5, 7};
    clamp(&clip);
    printf("%d %u %g %u %d %d\n", average.sum, mixer.state[0] ^ mixer.state[2], matrix.factor,
           scanner.lines, mapper.table[3], clip.low + clip.high);
  }
}

int main(int argc, char **argv) {
  Kernel kernels[] = {
      {"smooth_over", run_smooth_over}, {"scramble", run_scramble},   {"scale", run_scale},
      {"count_lines", run_count_lines}, {"translate", run_translate}, {"clamp", run_clamp}, {0}};
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223)
    doubles[i] = shorts[i] = ints[i] = mapper.table[i % 256] = bytes[i] = r >> 24;
  return drive(argv, kernels, overlap);
}
#endif
