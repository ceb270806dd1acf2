/* The cores of one cluster. docs/cluster-programs.md has more.

   A processor counts as a cluster of one core, so all but the cache commands work there too.
   The inline functions need no library. */
#ifndef OCUBE_CLUSTER_H
#define OCUBE_CLUSTER_H

#include "ocube.h"

#define OCUBE_MOST_CORES 16

/* In bytes. Variables that are aligned to it never share a block, whatever the machine. */
#define OCUBE_LARGEST_BLOCK 64

/* Only a cluster has these. */
#define OCUBE_CORES OCUBE_WORD(0x80)
#define OCUBE_RAISE_WAKE_UP OCUBE_WORD(0x84)
#define OCUBE_LOWER_WAKE_UP OCUBE_WORD(0x88)
#define OCUBE_BLOCK_BYTES OCUBE_WORD(0x8C)

/* A bit of OCUBE_EVENTS and OCUBE_INTERRUPT_MASK. */
#define OCUBE_WAKE_UP 128u

static inline int ocube_is_cluster(void) {
    uint32_t extensions;
    __asm__("csrr %0, misa" : "=r"(extensions));
    return extensions & 1;
}

/* Counts from 0 in each cluster. */
static inline int ocube_core(void) {
    int core;
    __asm__("csrr %0, mhartid" : "=r"(core));
    return core;
}

static inline int ocube_cores(void) { return ocube_is_cluster() ? OCUBE_CORES : 1; }

static inline int ocube_block_bytes(void) { return ocube_is_cluster() ? OCUBE_BLOCK_BYTES : 4; }

/* A program may define this, as the size of each stack in a cluster of several cores. */
extern const uint32_t ocube_stack_bytes;

/* A barrier: sleeps until every core of this cluster has called it. */
void ocube_sync_cores(void);

/* A ticket lock, which is free when zeroed. Cores spin, and get it in the order in which they ask. */
typedef struct {
    volatile uint32_t next, serving;
} ocube_lock;

void ocube_acquire(ocube_lock *lock);
void ocube_release(ocube_lock *lock);

/* Wakes core k if bit k of `cores` is set. A core that is not waiting keeps one wake-up for later. */
void ocube_wake(uint32_t cores);

/* Sleeps until this core has a wake-up, and uses it up. */
void ocube_await_wake(void);

/* A store. At a block's first word, it claims the block as zeros and does not fetch it. */
static inline void ocube_direct_write(uint32_t *word, uint32_t value) {
    __asm__ volatile(".insn s 0x2b, 2, %1, 0(%0)" :: "r"(word), "r"(value) : "memory");
}

/* A load that takes the block from the other caches, so that a store to it will hit. */
static inline uint32_t ocube_read_invalidate(const uint32_t *word) {
    uint32_t value;
    __asm__ volatile(".insn i 0x0b, 1, %0, 0(%1)" : "=r"(value) : "r"(word) : "memory");
    return value;
}

/* A load that then drops the block without a swap-out. All the block's words become undefined. */
static inline uint32_t ocube_read_purge(const uint32_t *word) {
    uint32_t value;
    __asm__ volatile(".insn i 0x0b, 2, %0, 0(%1)" : "=r"(value) : "r"(word) : "memory");
    return value;
}

/* A read-purge at a block's last word, and otherwise a read-invalidate. */
static inline uint32_t ocube_exclusive_read(const uint32_t *word) {
    uint32_t value;
    __asm__ volatile(".insn i 0x0b, 3, %0, 0(%1)" : "=r"(value) : "r"(word) : "memory");
    return value;
}

#endif
