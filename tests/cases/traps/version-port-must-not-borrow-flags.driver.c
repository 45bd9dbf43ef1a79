#include <stdbool.h>
#include <stdio.h>
void kernel(int *, int *, signed char *, signed char, bool, long);
int table[1024];
int main(void) {
    signed char start = -1;
    kernel(table, &table[20], &start, 2, false, 100);
    printf("%d\n", table[100]);
}
