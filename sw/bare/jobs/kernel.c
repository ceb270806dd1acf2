/* The scheduler. The cycle count alone says whose slice it is, so nodes agree without messages. */
#include "kernel.h"
#include <errno.h>

/* A shorter slice would go mostly on the switch, and the timer cannot reach a much longer one. */
enum { SHORTEST_SLICE = 2000, LONGEST_SLICE = 1 << 30 };

/* Each job's stack is this fraction of the memory. */
enum { STACK_DIVISOR = 16 };

/* Null unless the program has linked MPI. */
__attribute__((weak)) int MPI_Initialized(int *flag), MPI_Finalized(int *flag);

static struct job {
    /* Null once it has returned. */
    ocube_job function;
    struct thread thread;
    int error;
    struct note wait;
} jobs[OCUBE_MOST_JOBS], *running;

static struct thread scheduler;

static struct context *context_of(const struct job *job) {
    return &__ocube_contexts[1 + (job - jobs)];
}

static void end_slice(void) { __ocube_switch(&running->thread, &scheduler); }

void __ocube_run_job(void) {
    int index = running - jobs;
    enable_interrupts();
    jobs[index].function(index);
    disable_interrupts();
    REQUIRE(!__ocube_context->open_loop, "ended job %d before its loop had ended", index, 0);
    running->function = NULL;
    end_slice();
}

/* While every job waits, it does not matter whose slice it is. Ignoring the timer then lets the
   simulator see a deadlock, and the notes let it say what each job waits for. */
static void sleep_if_all_wait(void) {
    const struct note *notes = NULL;
    for (int index = OCUBE_MOST_JOBS; index-- > 0;) {
        struct job *job = &jobs[index];
        struct context *context = context_of(job);
        if (!job->function) continue;
        if (!context->awaited || context->awaited->has_news) return;
        job->wait = *context->note;
        job->wait.more = notes;
        notes = &job->wait;
    }
    if (!notes) return;
    __ocube_boot.note = notes;
    OCUBE_INTERRUPT_MASK &= ~OCUBE_TIMER_DUE;
    __asm__ volatile("wfi" ::: "memory");
    OCUBE_INTERRUPT_MASK |= OCUBE_TIMER_DUE;
    __ocube_boot.note = NULL;
}

/* The slice of a job that has returned goes to the next one. */
static struct job *choose(uint32_t turn, int count) {
    for (int tried = 0; tried < count; tried++) {
        struct job *job = &jobs[(turn + tried) % count];
        if (job->function) return job;
    }
    return NULL;
}

static void run_slices(int count, uint32_t slice, uint64_t lead) {
    int error = errno;
    for (;;) {
        sleep_if_all_wait();
        uint64_t turn = (__ocube_cycles() + lead) / slice;
        if (!(running = choose(turn % count, count))) break;
        OCUBE_TIMER = (turn + 1) * slice - lead;
        __ocube_context = context_of(running);
        errno = running->error;
        __ocube_switch(&scheduler, &running->thread);
        running->error = errno;
    }
    __ocube_context = __ocube_contexts;
    errno = error;
}

/* The stacks are part of this function's frame, so the heap must stay below it. */
static void run_on_stacks(const ocube_job functions[], int count, uint32_t slice, uint64_t lead) {
    uint32_t stack_bytes = __ocube_boot.memory / STACK_DIVISOR & ~15u;
    _Alignas(16) char stacks[count][stack_bytes];
    for (int index = 0; index < count; index++) {
        char *stack = stacks[index];
        struct thread thread = {__ocube_enter_job, stack + stack_bytes, (uint32_t)stack, {0}};
        jobs[index] = (struct job){.function = functions[index], .thread = thread};
    }
    disable_interrupts();
    __ocube_hold_lines();
    __ocube_set_lowest_stack(stacks[0]);
    __ocube_on_event = end_slice;
    OCUBE_INTERRUPT_MASK |= OCUBE_TIMER_DUE;
    run_slices(count, slice, lead);
    OCUBE_INTERRUPT_MASK &= ~OCUBE_TIMER_DUE;
    __ocube_on_event = NULL;
    __ocube_set_lowest_stack(NULL);
    __ocube_release_lines();
    enable_interrupts();
}

static bool is_mpi_running(void) {
    int has_begun = false, has_ended = false;
    if (MPI_Initialized) MPI_Initialized(&has_begun), MPI_Finalized(&has_ended);
    return has_begun && !has_ended;
}

void ocube_run_jobs(const ocube_job functions[], int count, ocube_slicing slicing, int slice) {
    REQUIRE(!has_other_cores(), "ran jobs, which need one core in each node, but has %d", __ocube_cores, 0);
    REQUIRE(!running, "called `ocube_run_jobs` from a job", 0, 0);
    REQUIRE(!is_mpi_running(), "ran jobs before `MPI_Finalize`, but jobs cannot share MPI", 0, 0);
    REQUIRE(1 <= count && count <= OCUBE_MOST_JOBS, "was given %d jobs, but can run 1 to %d", count,
            OCUBE_MOST_JOBS);
    REQUIRE(slicing == OCUBE_GANG || slicing == OCUBE_STAGGERED, "was given the unknown slicing %d",
            slicing, 0);
    if (slice < SHORTEST_SLICE || slice > LONGEST_SLICE) {
        __ocube_fail("was given slices of %d cycles, but they must have %d to %d", slice,
                     SHORTEST_SLICE, LONGEST_SLICE);
    }
    for (int index = 0; index < count; index++) {
        REQUIRE(functions[index], "was given a null pointer as job %d", index, 0);
    }
    __ocube_agree(JOBS, count, slicing, slice);
    uint64_t round = (uint64_t)count * slice;
    run_on_stacks(functions, count, slice,
                  slicing == OCUBE_GANG ? 0 : round * OCUBE_NODE / OCUBE_NODES);
    /* No node may halt while another's jobs still need its dispenser or its ring. */
    ocube_sync();
}
