// Member functions over standard containers. -DIDEAL keeps their state in locals, as one would by hand.
#include <cstdint>
#include <string>
#include <vector>

struct Cipher { std::string text; char shift; void rotate(); };
struct Grid { std::vector<std::vector<int>> rows; int bias; void lift(); };
struct Filter { std::vector<int> kept; int limit; void select(const std::vector<int> &); };
struct Checksum { std::vector<uint8_t> copy; uint32_t a, b; void absorb(const std::vector<uint8_t> &); };

#ifndef DRIVER
#ifndef IDEAL
void Cipher::rotate() {
  for (size_t i = 0; i < text.size(); i++) text[i] += shift;
}

void Grid::lift() {
  for (size_t r = 0; r < rows.size(); r++)
    for (size_t c = 0; c < rows[r].size(); c++) rows[r][c] += bias;
}

void Filter::select(const std::vector<int> &all) {
  kept.clear();
  for (size_t i = 0; i < all.size(); i++) kept.push_back(all[i] < limit ? all[i] : limit);
}

void Checksum::absorb(const std::vector<uint8_t> &input) {
  for (size_t i = 0; i < input.size(); i++) {
    copy[i] = input[i];
    a += input[i];
    b ^= input[i];
  }
}

#else
void Cipher::rotate() {
  char by = shift;
  for (char &c : text) c += by;
}

void Grid::lift() {
  int by = bias;
  for (auto &row : rows)
    for (int &cell : row) cell += by;
}

void Filter::select(const std::vector<int> &all) {
  std::vector<int> local = std::move(kept);
  int most = limit;
  local.clear();
  for (int value : all) local.push_back(value < most ? value : most);
  kept = std::move(local);
}

void Checksum::absorb(const std::vector<uint8_t> &input) {
  uint8_t *out = copy.data();
  uint32_t sum = a, mix = b;
  for (uint8_t byte : input) *out++ = byte, sum += byte, mix ^= byte;
  a = sum, b = mix;
}
#endif

#else
#include "driver/main.h"

static void overlap() {
  for (int n : {0, 1, 2, 3, 40}) {
    Cipher cipher{std::string(n, 'a'), 2};  // A short string lies inside the object.
    cipher.rotate();
    Grid grid{std::vector(n, std::vector(n / 2, 1)), 2};
    grid.lift();
    Filter filter{std::vector(n, 9), 5};
    filter.select(filter.kept);
    Checksum checksum{std::vector<uint8_t>(n, 7), 1, 2};
    checksum.absorb(checksum.copy);
    printf("%s %d %zu %u\n", cipher.text.c_str(), n > 1 ? grid.rows[1][0] : 0, filter.kept.size(),
                checksum.a + checksum.b);
  }
}

int main(int argc, char **argv) {
  static std::vector<uint8_t> bytes(N);
  static std::vector<int> ints(N);
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223) ints[i] = bytes[i] = r >> 24;
  static Cipher cipher{std::string(N, 'a'), 3};
  static Grid grid{std::vector(16, std::vector(N / 16, 0)), 1};
  static Filter filter{{}, 200};
  static Checksum checksum{bytes, 0, 0};
  Kernel kernels[] = {
      {"rotate", []() -> uint64_t { return cipher.rotate(), cipher.text[9]; }},
      {"lift", []() -> uint64_t { return grid.lift(), grid.rows[3][4]; }},
      {"select", []() -> uint64_t { return filter.select(ints), filter.kept[99]; }},
      {"absorb", []() -> uint64_t { return checksum.absorb(bytes), checksum.a + checksum.b; }},
      {},
  };
  return drive(argv, kernels, overlap);
}
#endif
