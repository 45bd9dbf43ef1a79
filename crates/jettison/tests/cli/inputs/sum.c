#include "sum.h"

void add_all(struct sum *sum, const int *values, int count) {
  for (int i = 0; i < count; i++)
    sum->total += values[i] * sum->scale;
}
