/* A program's wake-ups are flags in memory, since the library raises the event for its own waits too. */
#include "cores.h"

static volatile uint32_t is_woken[OCUBE_MOST_CORES];

void ocube_wake(uint32_t cores) {
    OCUBE_BARRIER();
    cores &= all_but_core_0() | 1;
    for (int core = 0; cores >> core; core++) {
        if (cores >> core & 1) is_woken[core] = true;
    }
    if (has_other_cores()) OCUBE_RAISE_WAKE_UP = cores;
}

/* Only a handler or another job can wake a lone core. */
static void await_own_wake(const struct note *note) {
    uint32_t status = disable_interrupts();
    while (!is_woken[0]) {
        show_wait(note);
        ocube_await(0);
        end_wait(note);
        restore_interrupts(status);
        disable_interrupts();
    }
    restore_interrupts(status);
}

void ocube_await_wake(void) {
    static const struct note note = {.text = "waits for a wake-up"};
    volatile uint32_t *flag = &is_woken[ocube_core()];
    if (has_other_cores()) __ocube_sleep_while(flag, false, &note);
    else await_own_wake(&note);
    *flag = false;
    OCUBE_BARRIER();
}
