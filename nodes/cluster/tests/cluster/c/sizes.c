/* Every core updates atomic objects of each size, next to bytes that others store plainly.

   The argument is the number of rounds. Core 0 prints what each object holds in the end. */
#include <cluster.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Carries into the upper half in almost every step, so that a torn update shows. */
#define STEP 0xFFFFFFFFull

static _Alignas(4) struct {
    atomic_uchar byte;
    atomic_flag flag;
    atomic_ushort half;
} packed;

static _Alignas(4) struct {
    uint8_t byte, lock;
    uint16_t half;
} legacy;

static _Alignas(4) volatile uint8_t own_bytes[OCUBE_MOST_CORES];
static atomic_ullong wide;
static uint64_t legacy_wide, wide_lock;
static _Atomic double real;
static volatile int under_flag, under_byte, under_wide;

struct triple {
    int first, second, third;
};
static _Atomic struct triple triple;

static void update(void) {
    packed.byte++;
    packed.half += 3;
    wide += STEP;
    OCUBE_REQUIRE(wide % STEP == 0, "loaded a torn value");
    real += 0.5;
    own_bytes[ocube_core()]++;

    __sync_fetch_and_sub(&legacy.byte, 1);
    for (uint16_t old; old = legacy.half, !__sync_bool_compare_and_swap(&legacy.half, old, old + 5);) {}
    __sync_add_and_fetch(&legacy_wide, STEP);

    struct triple old = triple;
    while (!atomic_compare_exchange_weak(&triple, &old, ((struct triple){old.first + 1, old.second + 2, old.third + 3}))) {}

    while (atomic_flag_test_and_set(&packed.flag)) {}
    under_flag++;
    atomic_flag_clear(&packed.flag);

    while (__sync_lock_test_and_set(&legacy.lock, 1)) {}
    under_byte++;
    __sync_lock_release(&legacy.lock);

    while (__sync_lock_test_and_set(&wide_lock, 1)) {}
    under_wide++;
    __sync_lock_release(&wide_lock);
}

int main(int argc, char **argv) {
    int rounds = atoi(argv[argc - 1]), stored = 0;
    for (int round = 0; round < rounds; round++) update();
    ocube_sync_cores();
    if (ocube_core() != 0) return 0;
    for (int core = 0; core < ocube_cores(); core++) stored += own_bytes[core];
    struct triple last = triple;
    printf("%d %d %d %d %d\n", packed.byte, packed.half, (int)(wide / STEP), (int)(2 * real), stored);
    printf("%d %d %d\n", (uint8_t)-legacy.byte, legacy.half, (int)(legacy_wide / STEP));
    printf("%d %d %d\n", last.first, last.second, last.third);
    printf("%d %d %d\n", under_flag, under_byte, under_wide);
    return 0;
}
