/* Times the recurrence x[i] = 3 x[i - distance] + i, in 32 bits, as a DOACROSS loop.

   Arguments, of which any last few can be left out: the distance, the iterations, the cycles that
   each takes, and the percentage of those that lie between its wait and its post. */
#include <cluster.h>
#include <loops.h>
#include <stdio.h>
#include <stdlib.h>

/* Counts instructions and not time, so that an interrupt delays it as it would real work. */
static void work(int cycles) {
    __asm__ volatile("1: addi %0, %0, -4; bgtz %0, 1b" : "+r"(cycles));
}

int main(int argc, char **argv) {
    int distance = argc > 1 ? atoi(argv[1]) : 10, count = argc > 2 ? atoi(argv[2]) : 160;
    int cost = argc > 3 ? atoi(argv[3]) : 25000, percent = argc > 4 ? atoi(argv[4]) : 100;
    int dependent = (int64_t)cost * percent / 100;
    ocube_loop loop = {.count = count, .schedule = OCUBE_CYCLIC};
    int64_t sum = 0;

    ocube_sync();
    uint32_t start = ocube_cycles();
    while (ocube_loop_next(&loop)) {
        for (int i = loop.first; i < loop.end; i++) {
            uint32_t x = 3 * ocube_loop_await(&loop, i - distance, i) + i;
            work(dependent);
            ocube_loop_post(&loop, i, i + distance, x);
            work(cost - dependent);
            sum += x;
        }
    }
    uint32_t cycles = ocube_cycles() - start;

    sum = ocube_sum(sum);
    if (OCUBE_NODE == 0 && ocube_core() == 0) {
        printf("sum %lld\ncycles %lu\nspeedup %.2f\n", sum, cycles, (double)count * cost / cycles);
    }
    return 0;
}
