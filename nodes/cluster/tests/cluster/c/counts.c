/* A bare program that touches no memory but `words`, so that the bus's counts are exact.

   One of these macros chooses what it does:
     READ_TWICE=N    reads N words, and then again
     WRITE=N         stores to N words
     WRITE_DIRECT=N  does so with direct writes
     ALTERNATE=N     cores 0 and 1 take turns, N each, to increment adjacent words
     PASS=load       core 0 fills 256 words, core 1 reads them with `load`, and both then sweep their caches */
#include <cluster.h>

enum { WORDS = 16384, PASSED_WORDS = 256, CACHE_WORDS = 4096 };

static _Alignas(OCUBE_LARGEST_BLOCK) uint32_t words[WORDS];

/* Everything is inlined, since there is no stack. */
#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t plain_read(const uint32_t *word) { return *(const volatile uint32_t *)word; }

/* The turn is passed by the wake-up event, which is not in memory. */
INLINE void await_turn(void) {
    while (!(OCUBE_EVENTS & OCUBE_WAKE_UP)) {}
    OCUBE_LOWER_WAKE_UP = 0;
    OCUBE_BARRIER();
}

INLINE void pass_turn(void) {
    OCUBE_BARRIER();
    OCUBE_RAISE_WAKE_UP = 2 >> ocube_core();
}

/* Returns 0 if the values were right. */
INLINE uint32_t work(void) {
    uint32_t wrong = 0;
#if defined READ_TWICE
    for (int index = 0; index < 2 * READ_TWICE; index++) wrong |= plain_read(&words[index % READ_TWICE]);
#elif defined WRITE
    for (int index = 0; index < WRITE; index++) *(volatile uint32_t *)&words[index] = index;
    for (int index = 0; index < WRITE; index++) wrong |= plain_read(&words[index]) ^ index;
#elif defined WRITE_DIRECT
    for (int index = 0; index < WRITE_DIRECT; index++) ocube_direct_write(&words[index], index);
    for (int index = 0; index < WRITE_DIRECT; index++) wrong |= plain_read(&words[index]) ^ index;
#elif defined ALTERNATE
    for (uint32_t turn = 0; turn < ALTERNATE; turn++) {
        if (turn > 0 || ocube_core() == 1) await_turn();
        wrong |= (*(volatile uint32_t *)&words[ocube_core()])++ ^ turn;
        pass_turn();
    }
#elif defined PASS
    if (ocube_core() == 0) {
        for (int index = 0; index < PASSED_WORDS; index++) ocube_direct_write(&words[index], index);
        pass_turn();
        await_turn();
    } else {
        await_turn();
        for (int index = 0; index < PASSED_WORDS; index++) wrong |= PASS(&words[index]) ^ index;
        pass_turn();
    }
    const uint32_t *fresh = &words[(1 + ocube_core()) * CACHE_WORDS];
    for (int index = 0; index < CACHE_WORDS; index += 4) wrong |= plain_read(&fresh[index]);
#endif
    return wrong;
}

_Noreturn void _start(void) {
    uint32_t status = work() != 0;
    for (;;) OCUBE_HALT = status;
}
