// Every path has stored the same value, but one with another type. The last store changes that
// type back, and so is not redundant.
#ifndef DRIVER
long kernel(void *cell, long *same, int way, long value) {
    long before = *same;
    switch (way) {
    case 0: *(long long *)cell = value; break;
    case 1: *(long *)cell = value; before += *same; break;
    default: *(long *)cell = value; before += *same; break;
    }
    *(long *)cell = value;
    return *same - before;
}
#else
#include <stdio.h>
#include <stdlib.h>
long kernel(void *, long *, int, long);
int main(void) {
    for (int way = 0; way < 3; way++) {
        long *cell = malloc(sizeof *cell);
        *cell = 1;
        printf("%ld\n", kernel(cell, cell, way, 8));
    }
}
#endif
