/* How a core sleeps until others have done something: barriers, and the end of the program.

   All waits share the one wake-up event. So the event means only "look again", and what a core
   waits for is always in memory. */
#include "cores.h"

static struct {
    /* A bit for each core. */
    volatile uint32_t ended;
    /* Changes whenever core 0 should look again. */
    volatile uint32_t news;
    volatile bool is_core_0_waiting;
} cores;

void __ocube_sleep_while(const volatile uint32_t *word, uint32_t value, const struct note *note) {
    uint32_t status = disable_interrupts();
    /* A handler that has unmasked the event must see it, and lowers it itself. */
    bool is_for_handler = OCUBE_INTERRUPT_MASK & OCUBE_WAKE_UP;
    bool must_lower = !is_for_handler || !status, is_core_0 = ocube_core() == 0;
    for (;;) {
        if (must_lower) OCUBE_LOWER_WAKE_UP = 0;
        if (*word != value) break;
        if (is_core_0) show_wait(note);
        ocube_await(OCUBE_WAKE_UP);
        if (is_core_0) end_wait(note);
        restore_interrupts(status);
        disable_interrupts();
    }
    if (is_for_handler && must_lower) OCUBE_RAISE_WAKE_UP = 1u << ocube_core();
    restore_interrupts(status);
}

static void tell_core_0(void) {
    __sync_fetch_and_add(&cores.news, 1);
    if (cores.is_core_0_waiting) OCUBE_RAISE_WAKE_UP = 1;
}

static void await_news(uint32_t seen, const struct note *note) {
    cores.is_core_0_waiting = true;
    __ocube_sleep_while(&cores.news, seen, note);
    cores.is_core_0_waiting = false;
}

void __ocube_leave(void) {
    __sync_fetch_and_or(&cores.ended, 1u << ocube_core());
    tell_core_0();
}

void __ocube_join_cores(void) {
    static const struct note note = {.text = "has ended, and waits for the other cores to end"};
    for (uint32_t seen; seen = cores.news, cores.ended != all_but_core_0();) await_news(seen, &note);
}

static int lowest_core(uint32_t mask) {
    int core = 0;
    while (!(mask >> core & 1)) core++;
    return core;
}

void __ocube_gather(struct barrier *barrier) {
    static const struct note note = {.text = "waits at a barrier for the other cores"};
    uint32_t others = __ocube_cores - 1;
    if (ocube_core() != 0) {
        uint32_t generation = barrier->generation;
        if (__sync_add_and_fetch(&barrier->arrived, 1) == others) tell_core_0();
        __ocube_sleep_while(&barrier->generation, generation, NULL);
    } else {
        for (uint32_t seen; seen = cores.news, barrier->arrived != others;) {
            if (cores.ended) {
                __ocube_fail("waits at a barrier for core %d, which has ended", lowest_core(cores.ended), 0, 0);
            }
            await_news(seen, &note);
        }
    }
    OCUBE_BARRIER();
}

void __ocube_dismiss(struct barrier *barrier) {
    OCUBE_BARRIER();
    barrier->arrived = 0;
    barrier->generation++;
    OCUBE_RAISE_WAKE_UP = all_but_core_0();
}
