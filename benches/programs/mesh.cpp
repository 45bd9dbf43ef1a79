// Indexes, reorders, simplifies, strips and compresses a generated terrain with meshoptimizer.
#include <cstdio>
#include <vector>
#include "meshoptimizer.h"

struct Vertex { float x, y, z; };

static Vertex at(unsigned x, unsigned y) {
  unsigned bump = (x / 4 * 7919 + y / 4 * 104729) * 2654435761u >> 28;
  return {float(x), float(y), float(bump) + float((x ^ y) & 1) / 8};
}

template <class T> static unsigned hash(const std::vector<T> &items) {
  unsigned sum = 0;
  for (T item : items) sum = sum * 31 + item;
  return sum;
}

int main() {
  std::vector<Vertex> corners;
  for (unsigned y = 0; y < 400; y++)
    for (unsigned x = 0; x < 400; x++)
      for (unsigned corner : {0, 1, 2, 2, 1, 3}) corners.push_back(at(x + corner % 2, y + corner / 2));
  size_t n = corners.size(), stride = sizeof(Vertex);
  std::vector<unsigned> indices(n), simple(n), strip(meshopt_stripifyBound(n));
  size_t count = meshopt_generateVertexRemap(indices.data(), nullptr, n, corners.data(), n, stride);
  std::vector<Vertex> vertices(count);
  meshopt_remapVertexBuffer(vertices.data(), corners.data(), n, stride, indices.data());
  meshopt_optimizeVertexCache(indices.data(), indices.data(), n, count);
  meshopt_optimizeOverdraw(indices.data(), indices.data(), n, &vertices[0].x, count, stride, 1.05f);
  meshopt_optimizeVertexFetch(vertices.data(), indices.data(), n, vertices.data(), count, stride);
  simple.resize(meshopt_simplify(simple.data(), indices.data(), n, &vertices[0].x, count, stride, n / 9, .05f));
  strip.resize(meshopt_stripify(strip.data(), indices.data(), n, count, ~0u));

  std::vector<unsigned char> packed(meshopt_encodeIndexBufferBound(n, count));
  packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), n));
  int failed = meshopt_decodeIndexBuffer(indices.data(), n, packed.data(), packed.size());
  packed.resize(meshopt_encodeVertexBufferBound(count, stride));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), vertices.data(), count, stride));
  failed |= meshopt_decodeVertexBuffer(vertices.data(), count, stride, packed.data(), packed.size());
  std::printf("%zu %u %u %u %u\n", count, hash(indices), hash(simple), hash(strip), hash(packed));
  return failed;
}
