/* What the library's parts share, with each other and with the simulator. */
#ifndef OCUBE_NODE_H
#define OCUBE_NODE_H

#include "cluster.h"
#include <stdbool.h>
#include <stddef.h>

/* A program's own function of the same name takes the place of such a one. */
#define REPLACEABLE __attribute__((weak))

/* Tells the simulator why the node has stopped or what it waits for. The text follows "node 3",
   and each %d in it stands for the next value. */
struct note {
    const char *text;
    int values[3];
    const struct note *more;
};

struct file {
    /* Empty for standard input. */
    const char *name;
    const char *bytes;
    uint32_t length;
};

/* The simulator fills this in before the first cycle, so its layout is fixed. */
extern struct boot {
    uint64_t clock_hz;
    uint32_t memory;
    char *heap_start;
    int argc;
    char **argv;
    uint32_t file_count;
    const struct file *files;
    const struct note *volatile note;
} __ocube_boot;

/* Returns what restore_interrupts needs. */
static inline uint32_t disable_interrupts(void) {
    uint32_t status;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(status) :: "memory");
    return status & 8;
}

static inline void restore_interrupts(uint32_t status) {
    __asm__ volatile("csrs mstatus, %0" :: "r"(status) : "memory");
}

static inline void enable_interrupts(void) { restore_interrupts(8); }

/* Each core has its own copy, which one instruction reaches. */
extern _Thread_local int __ocube_cores;

/* Only then does the library use RV32A, or the devices of a cluster. */
static inline bool has_other_cores(void) { return __builtin_expect(__ocube_cores != 1, 0); }

/* Set once a handler, a job or another core may call picolibc. Its locks do nothing until then. */
extern _Thread_local bool __ocube_needs_locks;

void __ocube_acquire(ocube_lock *lock);
void __ocube_release(ocube_lock *lock);

/* The cores of a cluster share one note, and core 0 must not overwrite that of another's failure. */
static inline void replace_note(const struct note *old, const struct note *new) {
    if (has_other_cores()) __sync_bool_compare_and_swap(&__ocube_boot.note, old, new);
    else __ocube_boot.note = new;
}

/* Core 0 calls these before and after it sleeps. */
static inline void show_wait(const struct note *note) { replace_note(NULL, note); }
static inline void end_wait(const struct note *note) { replace_note(note, NULL); }

/* Ends the run, with a text and values as those of a note. */
_Noreturn void __ocube_fail(const char *text, int first, int second, int third);

/* Adds a warning to the run's report: the three texts, joined. */
void __ocube_warn(const char *before, const char *subject, const char *after);

/* As malloc, but ends the run if there is no room. */
void *__ocube_allocate(size_t bytes);

/* For a kernel that guards several stacks itself: the heap stays below this address, and leaves
   the stack's limit alone. Null means that there is one stack again. */
void __ocube_set_lowest_stack(char *address);

uint64_t __ocube_cycles(void);

#endif
