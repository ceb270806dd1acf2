#include "cores.h"

/* A waiting core looks again only when its turn may be near. Otherwise every release would make all
   of them miss, and queue for the bus ahead of the next holder. A turn of the delay takes 4 cycles. */
enum { TURNS_PER_HOLDER = 20 };

/* A processor has no atomic instructions, but its jobs can still contend for a lock. */
static uint32_t take_ticket(ocube_lock *lock) {
    if (has_other_cores()) return __sync_fetch_and_add(&lock->next, 1);
    uint32_t status = disable_interrupts(), ticket = lock->next++;
    restore_interrupts(status);
    return ticket;
}

REPLACEABLE void ocube_acquire(ocube_lock *lock) {
    uint32_t ticket = take_ticket(lock);
    for (uint32_t ahead; (ahead = ticket - lock->serving);) {
        for (uint32_t turn = (ahead - 1) * TURNS_PER_HOLDER; turn > 0; turn--) __asm__ volatile("");
    }
    OCUBE_BARRIER();
}

REPLACEABLE void ocube_release(ocube_lock *lock) {
        OCUBE_BARRIER();
    uint32_t ticket = lock->serving;
    if (ticket == lock->next) __ocube_fail("released a lock that nothing holds", 0, 0, 0);
    lock->serving = ticket + 1;
}

/* Every program links this file, and one that does not include cluster.h may have functions of those
   names. So the library uses these. */
void __ocube_acquire(ocube_lock *lock) __attribute__((alias("ocube_acquire")));
void __ocube_release(ocube_lock *lock) __attribute__((alias("ocube_release")));
