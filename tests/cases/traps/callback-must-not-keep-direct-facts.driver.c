#include <stdio.h>
int kernel(void);
int with_itself(int (*callback)(int *, int *), int *p) { return callback(p, p); }
int main(void) { printf("%d\n", kernel()); }
