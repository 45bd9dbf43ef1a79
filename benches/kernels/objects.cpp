// Objects that hold one another, by reference and by smart pointer. -DIDEAL keeps their state in locals.
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Palette { uint8_t offset, mask; };
struct Canvas { std::unique_ptr<uint8_t[]> pixels; size_t size; std::shared_ptr<Palette> palette; void tint(); };
struct Stack { std::vector<long> items; size_t top; long pushed; void push_all(const long *, size_t); };

void prefix_sums(std::vector<unsigned> &, unsigned &);
void upper_case(const std::string &, std::string &);

#ifndef DRIVER
#ifndef IDEAL
void Canvas::tint() {
  for (size_t i = 0; i < size; i++) pixels[i] = (pixels[i] + palette->offset) & palette->mask;
}

void Stack::push_all(const long *values, size_t n) {
  for (size_t i = 0; i < n; i++) {
    items.at(top++) = values[i];
    pushed++;
  }
}

void prefix_sums(std::vector<unsigned> &all, unsigned &running) {
  for (unsigned &value : all) value = running += value;
}

void upper_case(const std::string &from, std::string &to) {
  for (size_t i = 0; i < from.size(); i++) to[i] = from[i] & ~32;
}

#else
void Canvas::tint() {
  uint8_t *all = pixels.get();
  Palette local = *palette;
  for (size_t i = 0, n = size; i < n; i++) all[i] = (all[i] + local.offset) & local.mask;
}

void Stack::push_all(const long *values, size_t n) {
  size_t at = top, i = 0, room = items.size();
  long *all = items.data();
  for (; i < n && at < room; i++) all[at++] = values[i];
  top = at + (i < n), pushed += i;
  if (i < n) throw std::out_of_range("full");
}

void prefix_sums(std::vector<unsigned> &all, unsigned &running) {
  unsigned local = running;
  for (unsigned &value : all) value = local += value;
  running = local;
}

void upper_case(const std::string &from, std::string &to) {
  char *out = to.data();
  for (char c : from) *out++ = c & ~32;
}
#endif

#else
#include "driver/main.h"

static void overlap() {
  for (size_t n : {0, 1, 2, 3, 40}) {
    Canvas canvas{std::make_unique<uint8_t[]>(n + 2), n, {}};
    canvas.palette = {std::shared_ptr<Palette>(), new (canvas.pixels.get()) Palette{3, 63}};
    canvas.tint();
    Stack stack{std::vector<long>(20, 4), 1, 0};
    try {
      stack.push_all(stack.items.data(), n);
    } catch (const std::out_of_range &) {
      stack.pushed += 1000;
    }
    std::vector<unsigned> values(n + 1, 3);
    prefix_sums(values, values[n / 2]);
    std::string text(n, 'a');
    upper_case(text, text);
    printf("%d %zu %ld %u %s\n", canvas.pixels[n / 2], stack.top, stack.pushed, values[n], text.c_str());
  }
}

int main(int argc, char **argv) {
  static Canvas canvas{std::make_unique<uint8_t[]>(N), N, std::make_shared<Palette>(Palette{3, 127})};
  static Stack stack{std::vector<long>(N), 0, 0};
  static std::vector<long> longs(N, 5);
  static std::vector<unsigned> values(N, 1);
  static std::string from(N, 'q'), to(N, ' ');
  static unsigned running = 0;
  Kernel kernels[] = {
      {"tint", []() -> uint64_t { return canvas.tint(), canvas.pixels[9]; }},
      {"push_all", []() -> uint64_t { return stack.top = 0, stack.push_all(longs.data(), N), stack.pushed; }},
      {"prefix_sums", []() -> uint64_t { return prefix_sums(values, running), running; }},
      {"upper_case", []() -> uint64_t { return upper_case(from, to), to[9]; }},
      {},
  };
  return drive(argv, kernels, overlap);
}
#endif
