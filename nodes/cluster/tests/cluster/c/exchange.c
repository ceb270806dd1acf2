/* A bare program of a few hundred cycles, for four clusters of four cores.

   Each core writes one word of a message, and the last to do so sends it to the next cluster. There
   each core prints its word, as a letter. */
#include <cluster.h>

enum { CORES = 4, NODES = 4, HEADER_WORDS = 2 };

static ocube_ring ring;
static uint32_t message[CORES], written;

_Noreturn void _start(void) {
    uint32_t core = ocube_core(), node = OCUBE_NODE;
    const volatile uint32_t *received = &ring.words[HEADER_WORDS + core];
    /* The word in the cache goes stale unless the DMA engine invalidates it. */
    uint32_t status = *received;
    message[core] = 'a' + CORES * node + core;
    if (__sync_add_and_fetch(&written, 1) == CORES) {
        ocube_listen(0, &ring);
        ocube_start(0, (node + 1) % NODES, message, CORES);
    }
    while (!(OCUBE_EVENTS & OCUBE_HAS_PART(0))) {}
    OCUBE_CONSOLE = *received;
    for (;;) OCUBE_HALT = status;
}
