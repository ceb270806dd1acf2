/* Uses the C library from every core at once. The argument names the case. */
#include <cluster.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int constructed, ended;
static _Thread_local int initialised = 7, zeroed;
static _Thread_local _Alignas(256) char aligned[3];
static const char *farewell;

__attribute__((constructor)) static void construct(void) {
    /* Slow, so that a core which did not wait would come to `main` first. */
    for (volatile int turn = 0; turn < 100; turn++) {}
    constructed++;
    initialised = 8;
}

__attribute__((destructor)) static void destruct(void) {
    if (farewell) printf("destructor on core %d\n", ocube_core());
}

static void say_farewell(void) { printf("%s after %d cores\n", farewell, ended); }

static int start_and_end(int core) {
    OCUBE_REQUIRE(constructed == 1, "came to `main` with the constructors not run once");
    if (core == 1) {
        farewell = "handler";
        atexit(say_farewell);
    }
    ocube_sync_cores();
    usleep(100 * core);
    ended++;
    if (core == 2) exit(0);
    if (core == 3) _exit(0);
    return 0;
}

static int thread_locals(int core) {
    char *volatile address = aligned;
    OCUBE_REQUIRE(initialised == (core == 0 ? 8 : 7) && zeroed == 0, "started with another's values");
    OCUBE_REQUIRE((uintptr_t)address % 256 == 0, "has a misaligned variable");
    zeroed = core;
    errno = 0;
    if (core % 2) close(99);
    ocube_sync_cores();
    OCUBE_REQUIRE(zeroed == core && errno == (core % 2 ? EBADF : 0), "shares its variables");
    return 0;
}

/* Each core frees blocks that the others have allocated. */
static int heap(int core) {
    enum { SLOTS = 8, ROUNDS = 25 };
    static _Atomic(uint8_t *) slots[SLOTS];
    srand(core + 1);
    for (int round = 0; round < ROUNDS; round++) {
        int bytes = 1 + rand() % 40;
        uint8_t *block = round % 3 ? malloc(bytes) : realloc(malloc(1), bytes);
        memset(block, bytes, bytes);
        block = atomic_exchange(&slots[rand() % SLOTS], block);
        for (int index = 0; block && index < block[0]; index++) {
            OCUBE_REQUIRE(block[index] == block[0], "found a block overwritten");
        }
        free(block);
    }
    return 0;
}

/* The heap must stop short of every stack. */
static int full_heap(int core) {
    volatile int canary = core;
    ocube_sync_cores();
    for (char *block; core == 1 && (block = malloc(2000));) {
        OCUBE_REQUIRE(block + 2000 < (char *)&canary, "has its stack in the heap");
    }
    ocube_sync_cores();
    return canary != core;
}

static int lines(int core) {
    int writer = OCUBE_NODE * ocube_cores() + core;
    for (int line = 0; line < 3; line++) printf("writer %d, line %d\n", writer, line);
    for (int index = 0; index < 600; index++) {
        putchar('a' + writer);
        if (index == 100) fputs("between\n", stderr);
    }
    putchar('\n');
    return 0;
}

/* A token goes round the cores. Each wake-up is used once, even if it comes early. */
static int wake_ups(int core) {
    static volatile int token;
    int cores = ocube_cores();
    for (int lap = 0; lap < 5; lap++) {
        if (core > 0 || lap > 0) ocube_await_wake();
        OCUBE_REQUIRE(token++ == lap * cores + core, "woke out of turn");
        ocube_wake(1 << (core + 1) % cores);
        /* The barrier raises the same event, and must neither use a wake-up nor pass for one. */
        ocube_sync_cores();
    }
    if (core == 0) printf("%d passes\n", token);
    return 0;
}

static int barriers(int core) {
    static volatile int rounds[OCUBE_MOST_CORES];
    for (int round = 1; round <= 20; round++) {
        for (volatile int turn = (7 * round + 13 * core) % 23; turn > 0; turn--) {}
        rounds[core] = round;
        ocube_sync_cores();
        for (int other = 0; other < ocube_cores(); other++) {
            OCUBE_REQUIRE(rounds[other] >= round, "left a barrier early");
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(int core);
    } cases[] = {{"start", start_and_end}, {"locals", thread_locals}, {"heap", heap}, {"full", full_heap},
                 {"lines", lines}, {"wake", wake_ups}, {"barriers", barriers}};
    int index = 0;
    while (strcmp(argv[argc - 1], cases[index].name)) index++;
    return cases[index].run(ocube_core());
}
