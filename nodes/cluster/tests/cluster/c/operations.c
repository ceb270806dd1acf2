/* On one core, checks what each atomic operation returns and leaves, and that it spares its neighbours. */
#include <cluster.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#define CHECK(type, call, returned, left) \
    do { \
        static _Alignas(8) type cells[3]; \
        type *cell = &cells[1], old = (type)0x9AC3A5F0E1D2B487, value = (type)0x7B6C5D4E3F2A19C6; \
        cells[0] = cells[2] = (type)-1; \
        *cell = old; \
        type result = (call); \
        checks++; \
        if (result != (type)(returned) || *cell != (type)(left) || (cells[0] & cells[2]) != (type)-1) { \
            printf("%s: %s\n", #type, #call); \
        } \
    } while (0)

#define OPERATION(type, name, new) \
    CHECK(type, __atomic_fetch_##name(cell, value, __ATOMIC_SEQ_CST), old, new); \
    CHECK(type, __atomic_##name##_fetch(cell, value, __ATOMIC_RELAXED), new, new); \
    CHECK(type, __sync_fetch_and_##name(cell, value), old, new); \
    CHECK(type, __sync_##name##_and_fetch(cell, value), new, new)

#define SIZE(type) \
    OPERATION(type, add, old + value); \
    OPERATION(type, sub, old - value); \
    OPERATION(type, and, old & value); \
    OPERATION(type, or, old | value); \
    OPERATION(type, xor, old ^ value); \
    OPERATION(type, nand, ~(old & value)); \
    CHECK(type, __atomic_exchange_n(cell, value, __ATOMIC_SEQ_CST), old, value); \
    CHECK(type, __sync_lock_test_and_set(cell, 1 + 0 * value), old, 1); \
    CHECK(type, (__sync_lock_release(cell), value), value, 0); \
    CHECK(type, __sync_val_compare_and_swap(cell, old, value), old, value); \
    CHECK(type, __sync_val_compare_and_swap(cell, value, 1), old, old); \
    CHECK(type, __sync_bool_compare_and_swap(cell, value, 1), 0, old); \
    CHECK(type, __atomic_compare_exchange_n(cell, &old, value, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST), 1, value); \
    CHECK(type, (__atomic_compare_exchange_n(cell, &value, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST), value), old, old)

int main(void) {
    int checks = 0;
    if (ocube_core() != 0) return 0;
    SIZE(uint8_t);
    SIZE(int16_t);
    SIZE(uint32_t);
    SIZE(uint64_t);
    printf("%d checks\n", checks);
    return 0;
}
