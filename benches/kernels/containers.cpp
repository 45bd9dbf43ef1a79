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
#include <cstdio>
#include <functional>
#include <map>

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
    std::printf("%s %d %zu %u\n", cipher.text.c_str(), n > 1 ? grid.rows[1][0] : 0, filter.kept.size(),
                checksum.a + checksum.b);
  }
}

int main(int argc, char **argv) {
  if (argc > 1 && argv[1] == std::string("--overlap")) return overlap(), 0;
  enum { N = 2048, ROUNDS = 100000 };
  std::vector<uint8_t> bytes(N);
  std::vector<int> ints(N);
  for (uint32_t i = 0, r = 1; i < N; i++, r = r * 1664525 + 1013904223) ints[i] = bytes[i] = r >> 24;
  Cipher cipher{std::string(N, 'a'), 3};
  Grid grid{std::vector(16, std::vector(N / 16, 0)), 1};
  Filter filter{{}, 200};
  Checksum checksum{bytes, 0, 0};
  std::map<std::string, std::function<uint64_t()>> kernels{
      {"rotate", [&] { return cipher.rotate(), cipher.text[9]; }},
      {"lift", [&] { return grid.lift(), grid.rows[3][4]; }},
      {"select", [&] { return filter.select(ints), filter.kept[99]; }},
      {"absorb", [&] { return checksum.absorb(bytes), checksum.a + checksum.b; }},
  };
  if (argc < 2) {
    for (auto &kernel : kernels) std::puts(kernel.first.c_str());
    return 0;
  }
  uint64_t sum = 0;
  auto &kernel = kernels.at(argv[1]);
  for (int round = 0; round < ROUNDS; round++) sum = sum * 31 + kernel();
  std::printf("%lu\n", sum);
}
#endif
