/* The start and the end of a program, and its heap. */
#include "../cluster/cores.h"
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* What the heap leaves for the calls that follow an allocation. */
enum { STACK_RESERVE = 4096 };

extern char __ocube_code_end[], __ocube_data_end[];
void __libc_init_array(void);
int main(int argc, char **argv, char **environment);

static char *no_arguments[] = {"a.out", NULL};

struct boot __ocube_boot = {
    .clock_hz = 25000000,
    .heap_start = __ocube_data_end,
    .argc = 1,
    .argv = no_arguments,
};

_Thread_local int __ocube_cores = 1;
_Thread_local bool __ocube_needs_locks;

static char *heap_end, *lowest_stack;
static bool has_started_cores;

static inline __attribute__((always_inline)) _Noreturn void run_main(void) {
    exit(main(__ocube_boot.argc, __ocube_boot.argv, &no_arguments[1]));
}

static __attribute__((noinline)) void start_cluster(void) {
    __ocube_needs_locks = true;
    lowest_stack = __ocube_place_stacks();
    __libc_init_array();
    has_started_cores = true;
    __ocube_start_cores();
}

_Noreturn void __ocube_start(void) {
    /* Memory is zero at power-on, but a reset restores neither that nor the initial values. */
    if (heap_end) {
        ocube_print("a C program runs once; load it again\n");
        if (has_other_cores()) __ocube_cancel_cores();
        _exit(1);
    }
    heap_end = __ocube_boot.heap_start;
    OCUBE_CODE_END = (uint32_t)__ocube_code_end;
    OCUBE_STACK_LIMIT = (uint32_t)heap_end;
    if (ocube_is_cluster() && (__ocube_cores = OCUBE_CORES) > 1) start_cluster();
    else __libc_init_array();
    run_main();
}

_Noreturn void __ocube_start_other_core(void) {
    OCUBE_CODE_END = (uint32_t)__ocube_code_end;
    run_main();
}

_Noreturn void __real_exit(int status);

/* The linker puts this before picolibc's `exit`, which runs the handlers and destructors. After a
   failure the other cores may never end, so core 0 does not wait for them. */
_Noreturn void __wrap_exit(int status) {
    if (has_other_cores()) {
        if (!has_started_cores) __ocube_cancel_cores();
        if (ocube_core() != 0 || status != 0) _exit(status);
        if (has_started_cores) __ocube_join_cores();
    }
    __real_exit(status);
}

void _exit(int status) {
    if (ocube_core() != 0) __ocube_leave();
    for (;;) OCUBE_HALT = status;
}

void __ocube_fail(const char *text, int first, int second, int third) {
    static uint32_t has_failed;
    struct note note = {text, {first, second, third}, NULL};
    disable_interrupts();
    /* A cluster has one note, so only the first core to fail may stop with it. The run then ends. */
    if (has_other_cores() && __atomic_exchange_n(&has_failed, true, __ATOMIC_SEQ_CST)) {
        for (;;) __asm__ volatile("csrw mie, zero; wfi");
    }
    __ocube_boot.note = &note;
    /* With a handler in place, `ebreak` would not stop the core. */
    for (;;) __asm__ volatile("csrw mtvec, zero; ebreak" ::: "memory");
}

REPLACEABLE void abort(void) { __ocube_fail("aborted", 0, 0, 0); }

REPLACEABLE pid_t getpid(void) { return OCUBE_NODE + 1; }

REPLACEABLE int kill(pid_t process, int signal) {
    if (process == getpid()) __ocube_fail("was ended by signal %d", signal, 0, 0);
    errno = ESRCH;
    return -1;
}

void __ocube_set_lowest_stack(char *address) {
    lowest_stack = address;
    OCUBE_STACK_LIMIT = (uint32_t)heap_end;
}

REPLACEABLE void *sbrk(ptrdiff_t bytes) {
    static bool has_warned;
    char *start = heap_end, *stack = lowest_stack ? lowest_stack : __builtin_frame_address(0);
    if (bytes > stack - STACK_RESERVE - start) {
        if (!has_warned) __ocube_warn("`malloc` found no room", "", "; raise `node.memory`");
        has_warned = true;
        errno = ENOMEM;
        return (void *)-1;
    }
    heap_end += bytes;
    if (!lowest_stack) OCUBE_STACK_LIMIT = (uint32_t)heap_end;
    return start;
}

void *__ocube_allocate(size_t bytes) {
    void *block = malloc(bytes ? bytes : 1);
    if (!block) __ocube_fail("has no room for %d more bytes", bytes, 0, 0);
    return block;
}
