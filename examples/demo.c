// Two everyday loops whose state clang keeps in memory, because a store might touch it.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct Cipher {
  uint8_t *text;
  size_t size;
  uint8_t key;
};

struct Summary {
  long total;
  long largest;
};

// A store of a byte may change anything, so each iteration loads `text`, `size` and `key` again.
__attribute__((noinline)) void encipher(struct Cipher *cipher) {
  for (size_t i = 0; i < cipher->size; i++)
    cipher->text[i] ^= cipher->key;
}

// `samples` might point into `summary`, so each iteration stores both of its fields.
__attribute__((noinline)) void tally(struct Summary *summary, const long *samples, size_t n) {
  for (size_t i = 0; i < n; i++) {
    summary->total += samples[i];
    summary->largest = samples[i] > summary->largest ? samples[i] : summary->largest;
  }
}

int main(void) {
  enum { SIZE = 4096, ROUNDS = 20000 };
  static uint8_t text[SIZE];
  static long samples[SIZE];
  struct Cipher cipher = {text, SIZE, 0};
  struct Summary summary = {0, 0};
  for (int round = 0; round < ROUNDS; round++) {
    cipher.key = (uint8_t)(round * 7);
    encipher(&cipher);
    samples[round % SIZE] = text[round % SIZE];
    tally(&summary, samples, SIZE);
  }
  printf("total %ld, largest %ld\n", summary.total, summary.largest);
  return 0;
}
