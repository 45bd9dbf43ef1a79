// Loops in C whose state sits in a struct or in globals. -DIDEAL gives the compiler the missing facts.
#include <stddef.h>
#include <stdint.h>

typedef struct { const uint8_t *in; size_t pos, len; uint32_t line, column; } Lexer;
typedef struct { uint8_t *out; size_t used, room; uint32_t flushes; } Sink;
typedef struct { float *x, *v; float dt, drag; size_t count; } Particles;
typedef struct { uint32_t *bins; uint32_t mask, total; } Histogram;
typedef struct { uint8_t *ring; uint32_t head, mask; } Window;
extern int *samples, sample_count, gain;
void flush(Sink *);

void lower_case(Lexer *, char *);
void escape(Sink *, const uint8_t *, size_t);
void advance(Particles *);
void tally(Histogram *, const uint32_t *, size_t);
void slide(Window *, const uint8_t *, size_t);
void amplify(void);

#ifndef DRIVER
#ifdef IDEAL
#define ONLY restrict
#else
#define ONLY
#endif

void lower_case(Lexer *ONLY lexer, char *out) {
  while (lexer->pos < lexer->len) {
    uint8_t c = lexer->in[lexer->pos++];
    *out++ = c | (uint8_t)(c - 'A' < 26u) << 5;
    lexer->column++;
  }
}

void escape(Sink *sink, const uint8_t *text, size_t n) {
#ifdef IDEAL
  Sink local = *sink;
  for (size_t i = 0; i < n; i++) {
    if (local.used + 2 > local.room) *sink = local, flush(sink), local = *sink;
    local.out[local.used++] = 'a' + (text[i] >> 4);
    local.out[local.used++] = 'a' + (text[i] & 15);
  }
  *sink = local;
#else
  for (size_t i = 0; i < n; i++) {
    if (sink->used + 2 > sink->room) flush(sink);
    sink->out[sink->used++] = 'a' + (text[i] >> 4);
    sink->out[sink->used++] = 'a' + (text[i] & 15);
  }
#endif
}

void advance(Particles *ONLY p) {
  for (size_t i = 0; i < p->count; i++) {
    p->v[i] = p->v[i] * p->drag + 1;
    p->x[i] += p->v[i] * p->dt;
  }
}

void tally(Histogram *ONLY h, const uint32_t *keys, size_t n) {
  for (size_t i = 0; i < n; i++) {
    h->bins[keys[i] & h->mask]++;
    h->total += keys[i];
  }
}

void slide(Window *ONLY w, const uint8_t *bytes, size_t n) {
  for (size_t i = 0; i < n; i++) {
    w->ring[w->head] = bytes[i];
    w->head = (w->head + 1) & w->mask;
  }
}

void amplify(void) {
#ifdef IDEAL
  int *all = samples, count = sample_count, by = gain;
  for (int i = 0; i < count; i++) all[i] = (all[i] + by) & 0xffff;
#else
  for (int i = 0; i < sample_count; i++) samples[i] = (samples[i] + gain) & 0xffff;
#endif
}

#else
#include "driver/main.h"

int *samples, sample_count, gain = 3;
void flush(Sink *sink) { sink->used = 0, sink->flushes++; }

static uint8_t bytes[N], output[2 * N];
static uint32_t keys[N], bins[256];
static float x[N], v[N];
static int ints[N];

static uint64_t run_lower_case(void) {
  Lexer lexer = {bytes, 0, N, 0, 0};
  return lower_case(&lexer, (char *)output), output[77] + lexer.column;
}
static uint64_t run_escape(void) {
  Sink sink = {output, 0, 1024, 0};
  return escape(&sink, bytes, N), output[77] + sink.flushes;
}
static uint64_t run_advance(void) { return advance(&(Particles){x, v, .001f, .5f, N}), x[9]; }
static uint64_t run_tally(void) {
  Histogram histogram = {bins, 255, 0};
  return tally(&histogram, keys, N), bins[7] + histogram.total;
}
static uint64_t run_slide(void) {
  Window window = {output, 5, 1023};
  return slide(&window, bytes, N), output[77] + window.head;
}
static uint64_t run_amplify(void) { return samples = ints, sample_count = N, amplify(), ints[5]; }

static void overlap(void) {
  for (int n = 0; n < 5; n++) {
    Lexer lexer = {bytes, 0, n, 0, 0};
    lower_case(&lexer, (char *)&lexer.column);
    Sink sink = {(uint8_t *)&sink.flushes, 0, 4, 0};
    escape(&sink, bytes, 9 * n);
    Particles particles = {&particles.dt, v, 1, 2, n % 3};
    advance(&particles);
    Histogram histogram = {&histogram.mask, 0, 0};
    tally(&histogram, (uint32_t[40]){0, 1, 1, 1, 1}, n);
    Window window = {(uint8_t *)&window.head, 0, 0};
    slide(&window, (uint8_t[40]){0}, 10 * n);
    samples = &gain, sample_count = n > 0, amplify();
    printf("%u %u %g %u %u %d\n", lexer.column, sink.flushes, particles.dt + particles.drag,
           histogram.mask + histogram.total, window.head, gain);
  }
}

int main(int argc, char **argv) {
  Kernel kernels[] = {
      {"lower_case", run_lower_case}, {"escape", run_escape}, {"advance", run_advance},
      {"tally", run_tally},           {"slide", run_slide},   {"amplify", run_amplify}, {0}};
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223) bytes[i] = keys[i] = r >> 20;
  return drive(argv, kernels, overlap);
}
#endif
