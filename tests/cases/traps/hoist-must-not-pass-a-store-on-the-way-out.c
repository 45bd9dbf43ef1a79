// Once a branch is folded, part of a loop never goes round again. A store there still comes before
// the loads that follow it, so they may not rise above the loop.
#ifndef DRIVER
int step = 1;
static int retries[2];

int kernel(int *setting, int limit, volatile long *polls) {
    int sum = 0;
    for (;;) {
        if (*polls > 2) {
            *setting = 5;
            do sum = sum * 3 + step;
            while (sum < limit);
            if (!retries[1]) break;
        }
        ++*polls;
    }
    return sum;
}
#else
#include <stdio.h>
extern int step;
int kernel(int *, int, volatile long *);
int main(void) {
    long polls = 0;
    printf("%d\n", kernel(&step, 100, &polls));
}
#endif
