/* Times one loop under one schedule. Its iterations do nothing but take time.

   Arguments, of which any last few can be left out:
     the schedule    static, cyclic, self, guided, factoring, or a number for chunks of that size
     the costs       equal, rising, falling, or late: equal, with the last node a tenth of all the
                     work late
     the iterations
     their mean cost in cycles */
#include <cluster.h>
#include <loops.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum costs { EQUAL, RISING, FALLING, LATE };

/* Costs are in sixteenths of a cycle. The `for` takes part of each iteration's time. */
enum { FRACTION_BITS = 4, LOOP_CYCLES = 8, MOST_CYCLES = 1 << 25 };

static const char *const schedules[] = {"static", "cyclic", "self", "", "guided", "factoring", 0};
static const char *const shapes[] = {"equal", "rising", "falling", "late", 0};

/* Counts instructions and not time, so that an interrupt delays it as it would real work. */
static inline void work(int cycles) {
    __asm__ volatile("1: addi %0, %0, -4; bgtz %0, 1b" : "+r"(cycles));
}

static int find(const char *name, const char *const names[]) {
    for (int index = 0; names[index]; index++) {
        if (!strcmp(name, names[index])) return index;
    }
    return -1;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "guided";
    int is_chunk = *name >= '0' && *name <= '9';
    int schedule = is_chunk ? OCUBE_CHUNK : find(name, schedules);
    int costs = argc > 2 ? find(argv[2], shapes) : EQUAL;
    int count = argc > 3 ? atoi(argv[3]) : 1000, mean = argc > 4 ? atoi(argv[4]) : 2500;
    if (schedule < 0 || costs < 0 || mean < 1 || mean > MOST_CYCLES) {
        if (OCUBE_NODE == 0 && ocube_core() == 0) fputs("usage: loops SCHEDULE COSTS ITERATIONS CYCLES\n", stderr);
        return 2;
    }

    int sign = (costs == RISING) - (costs == FALLING), scaled = mean << FRACTION_BITS;
    int step = count > 0 ? sign * 2 * scaled / count : 0;
    int first_cost = scaled - step * (count - 1) / 2 - (LOOP_CYCLES << FRACTION_BITS);
    ocube_loop loop = {.count = count, .schedule = schedule, .chunk = atoi(name)};
    int ranges = 0, iterations = 0;

    ocube_sync();
    uint32_t start = ocube_cycles();
    if (costs == LATE && OCUBE_NODE == OCUBE_NODES - 1) work(count / 10 * mean);
    while (ocube_loop_next(&loop)) {
        for (int i = loop.first; i < loop.end; i++) work((first_cost + step * i) >> FRACTION_BITS);
        ranges++;
        iterations += loop.end - loop.first;
    }
    uint32_t cycles = ocube_cycles() - start;

    ranges = ocube_sum(ranges);
    iterations = ocube_sum(iterations);
    if (OCUBE_NODE == 0 && ocube_core() == 0) {
        printf("iterations %d\nchunks %d\ncycles %lu\n", iterations, ranges, cycles);
        printf("time_in_iterations %.1f\n", (double)cycles / mean);
        printf("speedup %.2f\n", (double)count * mean / cycles);
    }
    return 0;
}
