/* Runs one litmus test many times, and prints how often each outcome came.

   Arguments: SB, MP, LB or IRIW, and the number of trials. An outcome is the values that the loads
   gave, in the order of the cores. */
#include <cluster.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum test { SB, MP, LB, IRIW };

/* Each trial has new variables, in blocks of their own. */
struct trial {
    _Alignas(OCUBE_LARGEST_BLOCK) volatile int x;
    _Alignas(OCUBE_LARGEST_BLOCK) volatile int y;
    _Alignas(OCUBE_LARGEST_BLOCK) atomic_int arrived, outcome;
};

enum { MOST_TRIALS = 2000 };
static struct trial trials[MOST_TRIALS];

static uint32_t draw(uint32_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

static inline void delay(int turns) {
    while (turns-- > 0) __asm__ volatile("");
}

/* Half of the gaps are as short as can be, since only those could show a reordering. */
#define IN_ORDER(first, second) \
    do { \
        if (gap & 16) { first; second; } \
        else { first; delay(gap & 15); second; } \
    } while (0)

/* Returns this core's bits of the outcome. */
static int take_part(enum test test, int core, struct trial *it, int wait, int gap) {
    volatile int *own = core % 2 ? &it->y : &it->x, *other = core % 2 ? &it->x : &it->y;
    int first = 0, second = 0;
    delay(wait);
    switch (test) {
    case SB: IN_ORDER(*own = 1, first = *other); return first << (1 - core);
    case LB: IN_ORDER(first = *other, *own = 1); return first << (1 - core);
    case MP:
        if (core == 0) IN_ORDER(it->x = 1, it->y = 1);
        else IN_ORDER(first = it->y, second = it->x);
        return first << 1 | second;
    default:
        if (core < 2) *own = 1;
        else IN_ORDER(first = *own, second = *other);
        return (first << 1 | second) << (core == 2 ? 2 : 0);
    }
}

int main(int argc, char **argv) {
    static const char *const names[] = {"SB", "MP", "LB", "IRIW"};
    enum test test = SB;
    while (strcmp(argv[1], names[test])) test++;
    int count = atoi(argv[argc - 1]), core = ocube_core(), cores = ocube_cores();
    OCUBE_REQUIRE(count <= MOST_TRIALS, "was asked for too many trials");
    uint32_t state = 2463534242u * (core + 1);
    for (struct trial *it = trials; it < trials + count; it++) {
        uint32_t random = draw(&state);
        /* The blocks start in every mix of states. */
        if (random & 1) (void)it->x;
        if (random & 2) (void)it->y;
        if ((random & 12) == 0) it->x = 0;
        if ((random & 48) == 0) it->y = 0;
        it->arrived++;
        while (it->arrived < cores) {}
        it->outcome |= take_part(test, core, it, random >> 8 & 31, random >> 16);
    }
    ocube_sync_cores();

    if (core != 0) return 0;
    int bits = test == IRIW ? 4 : 2, seen[16] = {0};
    for (int trial = 0; trial < count; trial++) seen[trials[trial].outcome]++;
    for (int outcome = 0; outcome < 1 << bits; outcome++) {
        for (int bit = bits; bit-- > 0;) putchar('0' + (outcome >> bit & 1));
        putchar(' ');
        ocube_print_number(seen[outcome]);
        putchar('\n');
    }
    return 0;
}
