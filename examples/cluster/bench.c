/* Keeps every part of a machine of clusters busy, and checks what comes of it.

   In each round, every core updates private words, reads and writes shared ones, and adds to an
   atomic counter. Core 0 then sends a message to the next cluster, where the last core receives it.

   The argument is the number of rounds. One takes about 14,000 cycles, mostly to start and end. */
#include <cluster.h>
#include <stdatomic.h>

enum { PRIVATE_WORDS = 4096, SHARED_WORDS = 64, STEPS = 8, MESSAGE_WORDS = 4, CLASS = 0 };

/* A core's share is as large as the default cache, so some of it is always swapped out. */
static uint32_t private_words[OCUBE_MOST_CORES][PRIVATE_WORDS];
static volatile uint32_t shared_words[SHARED_WORDS];
static _Alignas(OCUBE_LARGEST_BLOCK) atomic_uint rounds_done, checksum;
static _Alignas(OCUBE_LARGEST_BLOCK) uint32_t message[MESSAGE_WORDS];
static ocube_ring ring;

/* Returns a sum that does not depend on the other cores' timing. */
static uint32_t compute(uint32_t round, int core) {
    uint32_t sum = 0, *own = private_words[core];
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t *word = &own[(round * STEPS + step) % PRIVATE_WORDS];
        sum += *word = *word * 5 + round + step + core;
    }
    (void)shared_words[(round + 5 * core) % SHARED_WORDS];
    shared_words[(3 * round + core) % SHARED_WORDS] = sum;
    rounds_done++;
    return sum;
}

static uint32_t word_of(uint32_t node, uint32_t round, uint32_t index) {
    return (node << 24) + round * MESSAGE_WORDS + index;
}

static void send(uint32_t round) {
    while (!(OCUBE_EVENTS & OCUBE_CAN_SEND(CLASS))) {}
    OCUBE_BARRIER();
    for (int index = 0; index < MESSAGE_WORDS; index++) message[index] = word_of(OCUBE_NODE, round, index);
    ocube_start(CLASS, (OCUBE_NODE + 1) % OCUBE_NODES, message, MESSAGE_WORDS);
}

/* Returns how far the words' sum is from that of the round's, since a network may reorder messages. */
static uint32_t receive(uint32_t round) {
    uint32_t source = (OCUBE_NODE + OCUBE_NODES - 1) % OCUBE_NODES, error = 0;
    ocube_part part;
    ocube_receive(CLASS, &ring, &part);
    OCUBE_REQUIRE(part.count == MESSAGE_WORDS, "needs packets that hold four words");
    for (int index = 0; index < MESSAGE_WORDS; index++) error += part.words[index] - word_of(source, round, index);
    return error;
}

/* `atoi` and `printf` would take most of a short run. */
static uint32_t parse(const char *digits) {
    uint32_t number = 0;
    while (*digits >= '0' && *digits <= '9') number = 10 * number + *digits++ - '0';
    return number;
}

int main(int argc, char **argv) {
    uint32_t rounds = argc > 1 ? parse(argv[1]) : 100000, sum = 0, error = 0;
    int core = ocube_core(), cores = ocube_cores(), is_receiver = core == cores - 1;
    if (is_receiver) ocube_listen(CLASS, &ring);
    for (uint32_t round = 0; round < rounds; round++) {
        sum += compute(round, core);
        if (core == 0) send(round);
        if (is_receiver) error += receive(round);
    }
    OCUBE_REQUIRE(error == 0, "received other words than were sent");
    checksum += sum;
    ocube_sync_cores();
    if (core == 0) {
        OCUBE_REQUIRE(rounds_done == rounds * cores, "lost an atomic addition");
        ocube_print("checksum ");
        ocube_print_number(checksum);
        ocube_print("\n");
    }
    return 0;
}
