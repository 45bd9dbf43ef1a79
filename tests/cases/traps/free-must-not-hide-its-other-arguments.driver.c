#include <stdio.h>
int kernel_written(void *);
void kernel_read(int *, void *);
void pool_free(int *live, int *block) { *block = --*live; }
int main(void) {
    int pool = 0, blocks[2];
    int left = kernel_written(&blocks[0]);
    kernel_read(&pool, &blocks[1]);
    printf("%d %d\n", left, blocks[1]);
}
