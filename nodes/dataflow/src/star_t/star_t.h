/* Threads and split-phase memory on a `star-t` node. docs/star-t.md describes them. */
#ifndef STAR_T_H
#define STAR_T_H

#include <assert.h>
#include <ocube.h>
#include <stddef.h>
#include <stdlib.h>

/* A word anywhere in the machine. A pointer in its place would name a word of node 0. */
typedef uint32_t st_address;
#pragma GCC diagnostic error "-Wint-conversion"

/* The continuation of a request whose reply nobody wants. */
#define ST_NOWHERE ((st_address)0)

typedef struct st_frame st_frame;
typedef void st_thread(st_frame *frame);

struct __attribute__((aligned(64))) st_frame {
    /* The replies that are still to come. The start unit owns this and the link. */
    volatile uint32_t count;
    st_frame *link;
    st_thread *thread;
    uint32_t slot[13];
};

#define ST_WORD_(number) OCUBE_WORD(0x80 + 4 * (number))

/* What stores to the device words do. Each of the first nine takes a continuation, and sends. */
enum { ST_START_, ST_LOAD_, ST_STORE_, ST_CLEAR_, ST_READ_, ST_WRITE_, ST_TAKE_, ST_PUT_, ST_FORK_ };
enum { ST_ADDRESS_ = 16, ST_VALUE_, ST_NEXT_, ST_RELEASE_, ST_POST_ };
/* What loads from them give. */
enum { ST_READY_, ST_BASE_, ST_MEMORY_, ST_POOL_ };
/* The count of a frame that is in the ready queue. */
#define ST_QUEUED_ 0x80000000u
/* The event of a ready frame. */
enum { ST_HAS_READY_ = 1 };

/* Every node has the same program, so a global variable is at the same place on each. */
static inline st_address st_at(uint32_t node, const volatile void *word) {
    OCUBE_REQUIRE(node < OCUBE_NODES, "named a node that does not exist");
    return node * ST_WORD_(ST_MEMORY_) + (uintptr_t)word;
}

static inline st_address st_here(const volatile void *word) {
    return ST_WORD_(ST_BASE_) + (uintptr_t)word;
}

/* The continuation whose reply goes into a slot of one of this node's frames. */
static inline st_address st_slot(st_frame *frame, unsigned slot) {
    OCUBE_REQUIRE(slot < 13, "named a slot beyond the 13 of a frame");
    return st_here(&frame->slot[slot]);
}

static inline void st_send_(int operation, st_address continuation) {
    OCUBE_BARRIER();
    ST_WORD_(operation) = continuation;
}

static inline void st_ask_(int operation, st_address cell, st_address continuation) {
    ST_WORD_(ST_ADDRESS_) = cell;
    st_send_(operation, continuation);
}

static inline void st_give_(int operation, st_address cell, uint32_t value, st_address continuation) {
    ST_WORD_(ST_VALUE_) = value;
    st_ask_(operation, cell, continuation);
}

/* Each request returns once it is sent, and is answered with the cell's word. */
static inline void st_rload(st_address cell, st_address to) { st_ask_(ST_LOAD_, cell, to); }
static inline void st_read(st_address cell, st_address to) { st_ask_(ST_READ_, cell, to); }
static inline void st_take(st_address cell, st_address to) { st_ask_(ST_TAKE_, cell, to); }
static inline void st_clear(st_address cell, st_address to) { st_ask_(ST_CLEAR_, cell, to); }
static inline void st_rstore(st_address cell, uint32_t value, st_address to) { st_give_(ST_STORE_, cell, value, to); }
static inline void st_write(st_address cell, uint32_t value, st_address to) { st_give_(ST_WRITE_, cell, value, to); }
static inline void st_put(st_address cell, uint32_t value, st_address to) { st_give_(ST_PUT_, cell, value, to); }

/* Sends a reply. */
static inline void st_start(st_address continuation, uint32_t value) {
    ST_WORD_(ST_VALUE_) = value;
    st_send_(ST_START_, continuation);
}

/* Runs `thread` on `node`, in a frame of its pool whose first two slots hold the other arguments. */
static inline void st_fork(uint32_t node, st_thread *thread, uint32_t argument, st_address continuation) {
    st_give_(ST_FORK_, st_at(node, (const void *)(uintptr_t)thread), argument, continuation);
}

/* Makes `frame` ready for `thread` after so many replies. Call it before their requests. */
static inline void st_join(st_frame *frame, uint32_t replies, st_thread *thread) {
    /* The compiler trusts the type's alignment, and would drop the check. */
    uintptr_t address = (uintptr_t)frame;
    __asm__("" : "+r"(address));
    OCUBE_REQUIRE(address % 64 == 0, "joined a misaligned frame (one from the heap needs `aligned_alloc`)");
    OCUBE_REQUIRE(frame->count != ST_QUEUED_, "joined a frame that is ready and has not run yet");
    frame->thread = thread;
    frame->count = replies ? replies : ST_QUEUED_;
    if (replies == 0) st_send_(ST_POST_, address);
}

/* Gives back a frame that a fork has taken. */
static inline void st_release(st_frame *frame) {
    const uintptr_t address = (uintptr_t)frame, pool = ST_WORD_(ST_POOL_);
    OCUBE_REQUIRE(address >= pool, "released a frame that no fork had taken");
    OCUBE_REQUIRE((uintptr_t)frame->thread != address, "released a frame twice");
    OCUBE_REQUIRE(frame->count == 0, "released a frame whose thread has yet to run");
    /* No thread has this address, so it marks the frame as free. */
    frame->thread = (st_thread *)address;
    st_send_(ST_RELEASE_, address);
}

/* Sleeps until a frame is ready, and takes the oldest. */
static inline st_frame *st_next(void) {
    uintptr_t frame;
    while (!(frame = ST_WORD_(ST_READY_))) ocube_await(ST_HAS_READY_);
    ST_WORD_(ST_NEXT_) = 0;
    OCUBE_BARRIER();
    ((st_frame *)frame)->count = 0;
    return (st_frame *)frame;
}

/* Runs threads until a frame is ready that was joined with no thread, and returns that frame. */
static inline st_frame *st_run(void) {
    for (;;) {
        st_frame *frame = st_next();
        if (!frame->thread) return frame;
        frame->thread(frame);
    }
}

static inline void st_exit_(st_frame *frame) {
    st_release(frame);
    exit(0);
}

/* Runs threads until some node calls st_finish. */
static inline _Noreturn void st_serve(void) {
    st_run();
    OCUBE_REQUIRE(0, "found a ready frame with no thread (perhaps a variable that is out of scope)");
}

/* Ends the program on every node, after the threads that are ready there. */
static inline _Noreturn void st_finish(void) {
    for (uint32_t node = 0; node < OCUBE_NODES; node++) st_fork(node, st_exit_, 0, ST_NOWHERE);
    st_serve();
}

#endif
