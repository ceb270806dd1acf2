/* Every core adds to one counter, in four ways. The first loses additions.

   The argument is the number of additions for each core. */
#include <cluster.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int counter;
static ocube_lock lock;

static void add_plainly(void) {
    int old = atomic_load(&counter);
    atomic_store(&counter, old + 1);
}

static void add_by_amo(void) { atomic_fetch_add(&counter, 1); }

static void add_by_lr_sc(void) {
    int scratch;
    __asm__ volatile("1: lr.w %0, %1; addi %0, %0, 1; sc.w %0, %0, %1; bnez %0, 1b"
                     : "=&r"(scratch), "+A"(counter));
}

static void add_under_lock(void) {
    ocube_acquire(&lock);
    add_plainly();
    ocube_release(&lock);
}

static void measure(const char *name, void (*add)(void), int additions) {
    ocube_sync_cores();
    uint32_t start = ocube_cycles();
    for (int done = 0; done < additions; done++) add();
    ocube_sync_cores();
    uint32_t cycles = ocube_cycles() - start;
    if (ocube_core() == 0) printf("%s: %d in %lu cycles\n", name, atomic_exchange(&counter, 0), cycles);
}

int main(int argc, char **argv) {
    int additions = argc > 1 ? atoi(argv[1]) : 1000;
    measure("plain", add_plainly, additions);
    measure("amo", add_by_amo, additions);
    measure("lr/sc", add_by_lr_sc, additions);
    measure("lock", add_under_lock, additions);
    return 0;
}
