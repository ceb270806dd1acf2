/* What the library's parts share about the cores of a cluster. */
#ifndef CLUSTER_CORES_H
#define CLUSTER_CORES_H

#include "../libc/node.h"

/* For a variable that cores write, so that they do not take its neighbours from other caches. */
#define OWN_BLOCK __attribute__((aligned(OCUBE_LARGEST_BLOCK)))

static inline uint32_t all_but_core_0(void) { return (1u << __ocube_cores) - 2; }

/* Core 0 calls the first before the constructors, and the second after them. The first returns the
   lowest address of the stacks. */
char *__ocube_place_stacks(void);
void __ocube_start_cores(void);

/* Halts the cores that wait to start. */
void __ocube_cancel_cores(void);

/* Another core calls the first as it halts. Core 0 sleeps in the second until all have. */
void __ocube_leave(void);
void __ocube_join_cores(void);

/* Sleeps while `word` holds `value`. Whoever changes it must then raise this core's wake-up. */
void __ocube_sleep_while(const volatile uint32_t *word, uint32_t value, const struct note *note);

/* A barrier in two halves, between which core 0 runs alone. */
struct barrier {
    volatile uint32_t arrived, generation;
};

/* Core 0 returns once all have arrived, and the others once it has called __ocube_dismiss. */
void __ocube_gather(struct barrier *barrier);
void __ocube_dismiss(struct barrier *barrier);

#endif
