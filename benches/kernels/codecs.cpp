// Encoders and simulations with their state in members. -DIDEAL gives the compiler the missing facts.
#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef IDEAL
#define ONLY __restrict
#else
#define ONLY
#endif

struct Adler { uint32_t low, high; uint8_t *echo; void update(const uint8_t *, size_t) ONLY; };
struct Packer { uint16_t *cursor; uint16_t base; size_t total; void pack(const uint8_t *, const uint8_t *) ONLY; };
struct Heat { std::vector<float> now, next; float rate; int width; void step() ONLY; };
struct Compactor { int *kept; int count, threshold; void keep(const int *, int) ONLY; };
struct Reverser { char *text; long length; char key; void reverse_into(char *) ONLY; };
struct Range { int low, high; };
void widen(Range &ONLY, const std::vector<int> &);

#ifndef DRIVER
void Adler::update(const uint8_t *data, size_t n) ONLY {
  for (size_t i = 0; i < n; i++) {
    *echo++ = data[i];
    low += data[i];
    high += low;
  }
}

void Packer::pack(const uint8_t *from, const uint8_t *end) ONLY {
  for (; from != end; ++from, ++total) *cursor++ = base + *from;
}

void Heat::step() ONLY {
  for (int i = 1; i < width - 1; i++) next[i] = now[i] + rate * (now[i - 1] + now[i + 1]);
}

void Compactor::keep(const int *values, int n) ONLY {
  for (int i = 0; i < n; i++) {
    kept[count] = values[i];
    count += values[i] > threshold;
  }
}

void Reverser::reverse_into(char *out) ONLY {
  for (long i = 0; i < length; i++) out[length - 1 - i] = text[i] ^ key;
}

void widen(Range &ONLY range, const std::vector<int> &values) {
  for (int value : values) {
    range.low = value < range.low ? value : range.low;
    range.high = value > range.high ? value : range.high;
  }
}

#else
#include "driver/main.h"

static uint8_t bytes[N], output[N];
static uint16_t halves[N];
static int kept[N + 1];
static std::vector<int> ints(N);
static Heat heat{std::vector<float>(N, 1), std::vector<float>(N), .25f, N};

static void overlap() {
  for (int n : {0, 1, 2, 3, 4}) {
    Adler adler{1, 0, reinterpret_cast<uint8_t *>(&adler.low)};
    adler.update(bytes, 2 * n);
    Packer packer{&packer.base, 3, 0};
    packer.pack(bytes, bytes + n % 2);
    Compactor compactor{&compactor.threshold, 0, 1000};
    compactor.keep(ints.data(), 10 * n);
    char text[] = "a text that is turned round in its own place";
    Reverser{text, 10 * n, 1}.reverse_into(text + 2);
    printf("%u %d %d %s\n", adler.low + adler.high, packer.base, compactor.threshold, text);
  }
}

int main(int, char **argv) {
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223) ints[i] = bytes[i] = r >> 24;
  Kernel kernels[] = {
      {"adler", []() -> uint64_t { Adler it{1, 0, output}; return it.update(bytes, N), it.high; }},
      {"pack", []() -> uint64_t { Packer it{halves, 7, 0}; return it.pack(bytes, bytes + N), halves[9] + it.total; }},
      {"diffuse", []() -> uint64_t { return heat.step(), heat.next[9]; }},
      {"compact", []() -> uint64_t { Compactor it{kept, 0, 100}; return it.keep(ints.data(), N), it.count; }},
      {"reverse", []() -> uint64_t { return Reverser{(char *)bytes, N, 3}.reverse_into((char *)output), output[9]; }},
      {"widen", []() -> uint64_t { Range it{50, 60}; return widen(it, ints), it.high - it.low; }},
      {},
  };
  return drive(argv, kernels, overlap);
}
#endif
