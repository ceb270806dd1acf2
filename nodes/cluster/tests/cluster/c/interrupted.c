/* A timer's handler adds to the word that `main` is swapping, at ever different moments. */
#include <assert.h>
#include <ocube.h>
#include <stdatomic.h>
#include <stdio.h>

enum { SWAPS = 2000, EXTERNAL_INTERRUPT = 0x800 };

static atomic_int total;
static volatile int ticks;

__attribute__((interrupt("machine"))) static void tick(void) {
    total++;
    OCUBE_TIMER = ocube_cycles() + 400 + ++ticks % 17;
}

int main(void) {
    OCUBE_TIMER = ocube_cycles() + 300;
    OCUBE_INTERRUPT_MASK = OCUBE_TIMER_DUE;
    __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" ::"r"(tick), "r"(EXTERNAL_INTERRUPT));
    for (int i = 0; i < SWAPS; i++) {
        int old = total;
        while (!atomic_compare_exchange_weak(&total, &old, old + 1)) {}
    }
    __asm__ volatile("csrci mstatus, 8" ::: "memory");
    assert(ticks > 100);
    printf("%d lost\n", SWAPS + ticks - total);
}
