/* Gives each core a stack and thread-local storage, and starts it.

   The stacks lie at the end of memory, with that of core 0 last. Every other core keeps its
   thread-local storage just above its stack. */
#include "cores.h"
#include <string.h>

/* The linker's values. */
extern char __tls_base[], __ocube_tls_bytes[], __ocube_tls_alignment[];

extern const uint32_t ocube_stack_bytes __attribute__((weak));

/* start.S knows the layout. A core whose `top` is null halts. */
struct stack {
    char *top, *limit;
} __ocube_stacks[OCUBE_MOST_CORES];

/* By default, the stacks share half of the free memory. */
static uint32_t stack_bytes(uint32_t cores, uint32_t least) {
    uint32_t room = (__ocube_boot.memory - (uint32_t)__ocube_boot.heap_start) / cores;
    uint32_t wanted = &ocube_stack_bytes ? ocube_stack_bytes : room / 2;
    if (wanted < least) wanted = least;
    uint32_t bytes = (wanted + OCUBE_LARGEST_BLOCK - 1) & -OCUBE_LARGEST_BLOCK;
    if (wanted > room || bytes > room) {
        __ocube_fail("has no room for %d stacks of %d bytes; raise `node.memory`", cores, wanted, 0);
    }
    return bytes;
}

char *__ocube_place_stacks(void) {
    enum { LEAST_STACK = 256 };
    uint32_t cores = __ocube_cores, base = (uint32_t)__tls_base;
    uint32_t tls_bytes = (uint32_t)__ocube_tls_bytes, alignment = (uint32_t)__ocube_tls_alignment;
    uint32_t bytes = stack_bytes(cores, tls_bytes + alignment + LEAST_STACK);
    char *end = (char *)__ocube_boot.memory;
    OCUBE_STACK_LIMIT = (uint32_t)end - bytes;
    for (uint32_t core = 1; core < cores; core++) {
        end -= bytes;
        /* The distance from core 0's copy keeps every variable aligned. */
        char *tls = (char *)(base + (((uint32_t)end - tls_bytes - base) & -alignment));
        __ocube_stacks[core] = (struct stack){memcpy(tls, __tls_base, tls_bytes), end - bytes};
    }
    return end - bytes;
}

void __ocube_start_cores(void) {
    OCUBE_BARRIER();
    OCUBE_RAISE_WAKE_UP = all_but_core_0();
}

void __ocube_cancel_cores(void) {
    memset(__ocube_stacks, 0, sizeof __ocube_stacks);
    __ocube_start_cores();
}
