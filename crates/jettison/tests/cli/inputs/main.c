#include "sum.h"
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  int values[] = {1, 2, 3, 4, 5, 6};
  struct sum sum = {0, argc + 1};
  add_all(&sum, values, argc + 5);
  printf("%d\n", sum.total);
}
