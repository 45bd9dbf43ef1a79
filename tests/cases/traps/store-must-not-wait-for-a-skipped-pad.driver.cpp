#include <cstdio>
extern "C" void kernel_sum(int *, int), kernel_state(int *, int);
extern "C" void step(int i) {
    if (i == 10) throw 1.0;
}
int main() {
    void (*kernels[])(int *, int) = {kernel_sum, kernel_state};
    int limits[] = {100, 10};
    for (int i = 0; i < 2; i++) {
        int cell = 0;
        try {
            kernels[i](&cell, limits[i]);
        } catch (double) {
            std::printf("%d\n", cell);
        }
    }
}
