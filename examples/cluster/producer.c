/* Core 0 fills buffers, and core 1 reads each of them once. Compare the two runs' bus traffic.

   With the argument `commands`, the producer does not fetch the blocks that it will overwrite, and
   the consumer drops those that it has finished with, so neither cache swaps them out. */
#include <cluster.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { BUFFERS = 64, WORDS = 256 };

static _Alignas(OCUBE_LARGEST_BLOCK) uint32_t buffers[BUFFERS][WORDS];
static _Alignas(OCUBE_LARGEST_BLOCK) atomic_int filled;

static void produce(int uses_commands) {
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        uint32_t *words = buffers[buffer], first = buffer * WORDS;
        if (uses_commands) {
            for (int word = 0; word < WORDS; word++) ocube_direct_write(&words[word], first + word);
        } else {
            for (int word = 0; word < WORDS; word++) words[word] = first + word;
        }
        filled++;
        ocube_wake(1 << 1);
    }
}

static uint32_t consume(int uses_commands) {
    uint32_t sum = 0;
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        const uint32_t *words = buffers[buffer];
        while (filled <= buffer) ocube_await_wake();
        if (uses_commands) {
            for (int word = 0; word < WORDS; word++) sum += ocube_exclusive_read(&words[word]);
        } else {
            for (int word = 0; word < WORDS; word++) sum += words[word];
        }
    }
    return sum;
}

int main(int argc, char **argv) {
    int uses_commands = argc > 1 && !strcmp(argv[1], "commands");
    OCUBE_REQUIRE(ocube_cores() >= 2, "needs a cluster of two cores or more");
    if (ocube_core() == 0) produce(uses_commands);
    if (ocube_core() == 1) printf("sum %lu\n", consume(uses_commands));
    return 0;
}
