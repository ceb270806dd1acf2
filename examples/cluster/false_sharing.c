/* Each core counts in a word of its own. Words in one block still pass from cache to cache.

   The argument is the number of increments for each core. */
#include <cluster.h>
#include <stdio.h>
#include <stdlib.h>

static _Alignas(OCUBE_LARGEST_BLOCK) volatile int words[OCUBE_MOST_CORES * OCUBE_LARGEST_BLOCK / 4];

static void measure(const char *name, int stride, int increments) {
    volatile int *own = &words[ocube_core() * stride];
    ocube_sync_cores();
    uint32_t start = ocube_cycles();
    for (int done = 0; done < increments; done++) ++*own;
    ocube_sync_cores();
    uint32_t cycles = ocube_cycles() - start;
    if (ocube_core() == 0) printf("%s: %lu cycles\n", name, cycles);
}

int main(int argc, char **argv) {
    int increments = argc > 1 ? atoi(argv[1]) : 1000;
    measure("adjacent words", 1, increments);
    measure("a block each", ocube_block_bytes() / 4, increments);
    return 0;
}
