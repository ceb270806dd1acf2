/* What GCC calls for the atomic operations that it has no instructions for.

   Objects of up to a word take no lock, since GCC loads, stores and sets some of them by itself.
   Larger ones share one lock. Memory is sequentially consistent, so all memory orders are alike. */
#include "../cluster/cores.h"
#include <string.h>

/* GCC reserves these names for its built-in functions, so only the assembler is told them. */
#define HELPER(type, name, ...) \
    REPLACEABLE type helper##name(__VA_ARGS__) __asm__(#name); \
    type helper##name(__VA_ARGS__)

static ocube_lock large_objects;

/* A handler must not wait for a lock that its own core holds, so interrupts go off. */
static uint32_t lock(void) {
    uint32_t status = disable_interrupts();
    if (has_other_cores()) __ocube_acquire(&large_objects);
    return status;
}

static void unlock(uint32_t status) {
    if (has_other_cores()) __ocube_release(&large_objects);
    restore_interrupts(status);
}

static bool replace_word(uint32_t *word, uint32_t old, uint32_t new) {
    if (has_other_cores()) return __sync_bool_compare_and_swap(word, old, new);
    uint32_t status = disable_interrupts();
    bool is_unchanged = *word == old;
    if (is_unchanged) *word = new;
    restore_interrupts(status);
    return is_unchanged;
}

/* Compare-and-swap on a part of a word. Returns the value that it found. */
static uint32_t swap_if_small(void *object, uint32_t mask, uint32_t expected, uint32_t desired) {
    uint32_t *word = (uint32_t *)((uintptr_t)object & ~3), shift = 8 * ((uintptr_t)object & 3);
    for (;;) {
        uint32_t old = *(volatile uint32_t *)word, found = old >> shift & mask;
        if (found != expected) return found;
        if (replace_word(word, old, old ^ (found ^ desired) << shift)) return found;
    }
}

static uint64_t swap_if_large(uint64_t *object, uint64_t expected, uint64_t desired) {
    uint32_t status = lock();
    uint64_t found = *object;
    if (found == expected) *object = desired;
    unlock(status);
    return found;
}

#define SWAP_IF(type, object, expected, desired) \
    (sizeof(type) > 4 ? swap_if_large((void *)(object), expected, desired) \
                      : swap_if_small(object, (uint32_t)(type)-1, expected, desired))

/* Defines `function`, which stores `new`, an expression of `old` and `value`, and returns `old`. */
#define UPDATE(function, type, new) \
    static __attribute__((noinline)) type function(type *object, type value) { \
        if (sizeof(type) > 4) { \
            uint32_t status = lock(); \
            type old = *object; \
            *object = (new); \
            unlock(status); \
            return old; \
        } \
        for (;;) { \
            type old = *(volatile type *)object; \
            if (SWAP_IF(type, object, old, (type)(new)) == old) return old; \
        } \
    }

#define OPERATION(name, bytes, type, new) \
    UPDATE(name##bytes, type, new) \
    HELPER(type, __atomic_fetch_##name##_##bytes, type *object, type value) { \
        return name##bytes(object, value); \
    } \
    HELPER(type, __sync_fetch_and_##name##_##bytes, type *object, type value) { \
        return name##bytes(object, value); \
    } \
    HELPER(type, __sync_##name##_and_fetch_##bytes, type *object, type value) { \
        type old = name##bytes(object, value); \
        return (new); \
    }

#define SIZE(bytes, type) \
    OPERATION(add, bytes, type, old + value) \
    OPERATION(sub, bytes, type, old - value) \
    OPERATION(and, bytes, type, old & value) \
    OPERATION(or, bytes, type, old | value) \
    OPERATION(xor, bytes, type, old ^ value) \
    OPERATION(nand, bytes, type, ~(old & value)) \
    UPDATE(exchange##bytes, type, value) \
    HELPER(type, __atomic_exchange_##bytes, type *object, type value) { \
        return exchange##bytes(object, value); \
    } \
    HELPER(bool, __atomic_compare_exchange_##bytes, type *object, type *expected, type desired) { \
        type wanted = *expected, found = SWAP_IF(type, object, wanted, desired); \
        if (found != wanted) *expected = found; \
        return found == wanted; \
    } \
    HELPER(type, __sync_val_compare_and_swap_##bytes, type *object, type expected, type desired) { \
        return SWAP_IF(type, object, expected, desired); \
    } \
    HELPER(bool, __sync_bool_compare_and_swap_##bytes, type *object, type expected, type desired) { \
        return SWAP_IF(type, object, expected, desired) == expected; \
    }

SIZE(1, uint8_t)
SIZE(2, uint16_t)
/* Only a program that is compiled without RV32A calls these. */
SIZE(4, uint32_t)
SIZE(8, uint64_t)

HELPER(uint64_t, __atomic_load_8, const uint64_t *object) {
    uint32_t status = lock();
    uint64_t value = *object;
    unlock(status);
    return value;
}

HELPER(void, __atomic_store_8, uint64_t *object, uint64_t value) { exchange8(object, value); }

HELPER(bool, __atomic_is_lock_free, size_t bytes, const void *object) {
    return (bytes == 1 || bytes == 2 || bytes == 4) && (uintptr_t)object % bytes == 0;
}

HELPER(void, __atomic_load, size_t bytes, const void *object, void *value) {
    uint32_t status = lock();
    memcpy(value, object, bytes);
    unlock(status);
}

HELPER(void, __atomic_store, size_t bytes, void *object, const void *value) {
    uint32_t status = lock();
    memcpy(object, value, bytes);
    unlock(status);
}

/* `value` and `old` may be the same place. */
HELPER(void, __atomic_exchange, size_t bytes, char *object, const char *value, char *old) {
    uint32_t status = lock();
    for (size_t index = 0; index < bytes; index++) {
        char byte = object[index];
        object[index] = value[index];
        old[index] = byte;
    }
    unlock(status);
}

HELPER(bool, __atomic_compare_exchange, size_t bytes, void *object, void *expected, const void *desired) {
    uint32_t status = lock();
    bool is_equal = !memcmp(object, expected, bytes);
    memcpy(is_equal ? object : expected, is_equal ? desired : object, bytes);
    unlock(status);
    return is_equal;
}
