/* picolibc's locks, which `malloc` takes. Holding one keeps out the handler, the other jobs and
   the other cores. All are here, since one that was missing would link picolibc's empty
   versions of the rest. */
/* With a jump in place of the last call, a lock that does nothing needs no stack frame. */
#pragma GCC optimize("optimize-sibling-calls")
#include "node.h"
#include <sys/lock.h>

struct __lock {
    char unused;
} __lock___libc_recursive_mutex;

/* One serves for all of them. */
static ocube_lock among_cores;

static _Thread_local int depth;
static _Thread_local uint32_t outer_status;

void __retarget_lock_acquire(_LOCK_T lock) {
    (void)lock;
    if (!__ocube_needs_locks) return;
    uint32_t status = disable_interrupts();
    if (depth++ > 0) return;
    outer_status = status;
    if (has_other_cores()) __ocube_acquire(&among_cores);
}

void __retarget_lock_release(_LOCK_T lock) {
    (void)lock;
    if (depth == 0 || --depth > 0) return;
    if (has_other_cores()) __ocube_release(&among_cores);
    restore_interrupts(outer_status);
}

int __retarget_lock_try_acquire(_LOCK_T lock) {
    __retarget_lock_acquire(lock);
    return 1;
}

void __retarget_lock_init(_LOCK_T *lock) { (void)lock; }
void __retarget_lock_close(_LOCK_T lock) { (void)lock; }

#define ALSO_RECURSIVE(name) __typeof__(name) name##_recursive __attribute__((alias(#name)))
ALSO_RECURSIVE(__retarget_lock_acquire);
ALSO_RECURSIVE(__retarget_lock_release);
ALSO_RECURSIVE(__retarget_lock_try_acquire);
ALSO_RECURSIVE(__retarget_lock_init);
ALSO_RECURSIVE(__retarget_lock_close);
