/* What the parts of loops.h share. */
#ifndef LOOPS_SCHEDULES_H
#define LOOPS_SCHEDULES_H

#include "../cluster/cores.h"
#include "../loops.h"
#include "../messages/ports.h"

/* The number of the next range of the open loop that no node has yet, counting from 0. In a cluster
   of several cores, one at a time calls the second instead. */
uint32_t __ocube_fetch_ticket(void);
uint32_t __ocube_fetch_ticket_for_cluster(void);

/* The node that runs this iteration of a static or cyclic loop. */
uint32_t __ocube_owner(const ocube_loop *loop, uint32_t iteration);

/* For clusters of several cores: the two levels of a loop, and the core that runs an iteration. */
bool __ocube_next_range_of_node(ocube_loop *loop);
bool __ocube_next_range_of_core(ocube_loop *loop);
uint32_t __ocube_owning_core(const ocube_loop *loop, uint32_t iteration, uint32_t *node);

/* Their DOACROSS. The last is null unless the program has linked the others. */
void __ocube_post_to_core(const ocube_loop *loop, int from, int to, int64_t value);
void __ocube_await_from_core(struct payload *wanted, matcher *matches, const struct note *note);
__attribute__((weak)) void __ocube_drop_stale_posts(void);

static inline uint32_t divide_up(uint32_t dividend, uint32_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* Clips the range to the loop, and says whether any of it is left. */
static inline bool set_range(ocube_loop *loop, uint64_t first, uint32_t size) {
    if (first >= (uint32_t)loop->count || size == 0) return false;
    uint32_t left = loop->count - first;
    loop->first = first;
    loop->end = first + (size < left ? size : left);
    return true;
}

struct block {
    uint32_t first, size;
};

/* The first `count` mod `blocks` blocks are one longer than the rest. */
static inline struct block block_of(uint32_t count, uint32_t blocks, uint32_t index) {
    uint32_t size = count / blocks, longer = count % blocks;
    return (struct block){index * size + (index < longer ? index : longer), size + (index < longer)};
}

static inline uint32_t block_holding(uint32_t count, uint32_t blocks, uint32_t iteration) {
    uint32_t size = count / blocks, longer = count % blocks;
    return iteration < longer * (size + 1) ? iteration / (size + 1) : (iteration - longer) / size;
}

static inline void begin_loop(const void **open_loop, ocube_loop *loop) {
    REQUIRE(!*open_loop, "began a loop before its last one had ended", 0, 0);
    REQUIRE(loop->count >= 0, "began a loop of %d iterations", loop->count, 0);
    *open_loop = loop;
    loop->progress = (struct ocube_progress){0, 0};
}

/* The program may have left a loop early, and made the next in the same place. */
static inline void require_same_loop(const ocube_loop *loop) {
    REQUIRE(loop->end > 0, "began a loop before its last one had ended", 0, 0);
}

static inline void require_chunk(const ocube_loop *loop) {
    REQUIRE(loop->chunk > 0, "began a loop with chunks of %d; the least is 1", loop->chunk, 0);
}

static inline _Noreturn void refuse_schedule(const ocube_loop *loop) {
    __ocube_fail("began a loop with the unknown schedule %d", loop->schedule, 0, 0);
}

#endif
