// Small tools with their state behind a pointer. -DIDEAL gives the compiler the missing facts.
#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef IDEAL
#define ONLY __restrict
#else
#define ONLY
#endif

struct Crc { uint32_t value; const uint32_t *table; };
struct Gray { uint8_t *rgb, *out; int pixels; uint8_t red, green, blue; };
struct Delta { int64_t *values; size_t count; int64_t previous; };
struct Runs { uint8_t *at; uint8_t last, length; };
struct Tile { uint8_t *bytes; int width, height, pitch; uint8_t colour; };
struct Bits { uint64_t *words; unsigned size; uint64_t population; };
struct Moments { float sum, squares; unsigned seen; };
struct Queue { short *slots; unsigned tail, capacity; };
struct Dice { uint32_t state; std::vector<uint32_t> rolls; };
struct Nibbles { const uint8_t *from; uint8_t *to; size_t left; };

void copy_and_check(Crc *, const uint8_t *, uint8_t *, size_t);
void to_gray(Gray *);
void differences(Delta *);
void encode_runs(Runs *, const uint8_t *, size_t);
void shade(Tile *);
void unite(Bits *, const uint64_t *);
void normalize(Moments *, float *, size_t);
void enqueue(Queue *, const short *, unsigned);
void roll(Dice *);
void split_nibbles(Nibbles *);

#ifndef DRIVER
void copy_and_check(Crc *ONLY crc, const uint8_t *from, uint8_t *to, size_t n) {
  for (size_t i = 0; i < n; i++) {
    to[i] = from[i];
    crc->value = crc->table[(crc->value ^ from[i]) & 255] ^ crc->value >> 8;
  }
}

void to_gray(Gray *ONLY g) {
  for (int i = 0; i < g->pixels; i++)
    g->out[i] = (g->rgb[3 * i] * g->red + g->rgb[3 * i + 1] * g->green + g->rgb[3 * i + 2] * g->blue) >> 8;
}

void differences(Delta *ONLY d) {
  for (size_t i = 0; i < d->count; i++) {
    int64_t value = d->values[i];
    d->values[i] = uint64_t(value) - d->previous;
    d->previous = value;
  }
}

void encode_runs(Runs *ONLY r, const uint8_t *bytes, size_t n) {
  for (size_t i = 0; i < n; i++) {
    if (bytes[i] != r->last) {
      *r->at++ = r->length;
      *r->at++ = r->last;
      r->last = bytes[i], r->length = 0;
    }
    r->length++;
  }
}

void shade(Tile *ONLY t) {
  for (int y = 0; y < t->height; y++) {
    uint8_t *row = t->bytes + y * t->pitch;
    for (int x = 0; x < t->width; x++) row[x] += t->colour;
  }
}

void unite(Bits *ONLY b, const uint64_t *other) {
  for (unsigned i = 0; i < b->size; i++) {
    b->words[i] |= other[i];
    b->population += b->words[i] & 1;
  }
}

void normalize(Moments *ONLY m, float *x, size_t n) {
  for (float *end = x + n; x < end; x++) {
    m->sum += *x;
    m->squares += *x * *x;
    m->seen++;
    *x = -*x;
  }
}

void enqueue(Queue *ONLY q, const short *items, unsigned n) {
  for (unsigned i = 0; i < n; i++) q->slots[q->tail++ % q->capacity] = items[i];
}

void roll(Dice *ONLY dice) {
  for (uint32_t &it : dice->rolls) {
    dice->state = dice->state * 1664525 + 1013904223;
    it = dice->state >> 29;
  }
}

void split_nibbles(Nibbles *ONLY n) {
  for (; n->left > 0; n->left--, n->from++) {
    *n->to++ = *n->from >> 4;
    *n->to++ = *n->from & 15;
  }
}

#else
#include "driver/main.h"

static uint8_t bytes[3 * N], steps[N], output[2 * N + 2];
static uint32_t table[256];
static int64_t longs[N];
static uint64_t words[N], others[N];
static float floats[N];
static short shorts[N], slots[500];
static Dice dice{1, std::vector<uint32_t>(N)};

static void overlap() {
  for (int n : {0, 1, 2, 3, 4}) {
    Crc crc{7, table};
    copy_and_check(&crc, bytes, reinterpret_cast<uint8_t *>(&crc.value), n);
    Gray gray{bytes, &gray.red, n % 4, 90, 100, 60};
    to_gray(&gray);
    Delta delta{&delta.previous, size_t(n % 2), 9};
    differences(&delta);
    Tile tile{&tile.colour, n > 0, 10 * n, 0, 3};
    shade(&tile);
    Bits bits{&bits.population, unsigned(n % 2), 2};
    unite(&bits, others + 1);
    Moments moments{1, 2, 0};
    normalize(&moments, &moments.sum, n % 3);
    printf("%u %d %ld %d %lu %g\n", crc.value, gray.red + gray.blue, delta.previous, tile.colour,
           bits.population, moments.sum + moments.squares);
  }
}

int main(int, char **argv) {
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223)
    floats[i] = shorts[i] = bytes[i] = others[i] = longs[i] = (table[i % 256] = r) >> 24, steps[i] = i / 4;
  Kernel kernels[] = {
      {"crc", []() -> uint64_t { Crc it{0, table}; return copy_and_check(&it, bytes, output, N / 4), it.value; }},
      {"to_gray", []() -> uint64_t { Gray it{bytes, output, N, 77, 150, 29}; return to_gray(&it), output[9]; }},
      {"differences", []() -> uint64_t { Delta it{longs, N, 0}; return differences(&it), it.previous; }},
      {"encode_runs", []() -> uint64_t { Runs it{output, 0, 0}; return encode_runs(&it, steps, N), it.at - output; }},
      {"shade", []() -> uint64_t { Tile it{output, 128, 16, 160, 3}; return shade(&it), output[9]; }},
      {"unite", []() -> uint64_t { Bits it{words, N, 0}; return unite(&it, others), it.population; }},
      {"normalize", []() -> uint64_t { Moments it{}; return normalize(&it, floats, N), it.squares + it.seen; }},
      {"enqueue", []() -> uint64_t { Queue it{slots, 0, 500}; return enqueue(&it, shorts, N), slots[9]; }},
      {"roll", []() -> uint64_t { return roll(&dice), dice.rolls[9]; }},
      {"split_nibbles", []() -> uint64_t { Nibbles it{bytes, output, N}; return split_nibbles(&it), output[9]; }},
      {},
  };
  return drive(argv, kernels, overlap);
}
#endif
