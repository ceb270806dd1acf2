/* The rules that cut a loop into ranges for the nodes. */
#include "schedules.h"

typedef uint32_t ticket_source(void);

static bool set_block(ocube_loop *loop) {
    struct block block = block_of(loop->count, OCUBE_NODES, OCUBE_NODE);
    return set_range(loop, block.first, block.size);
}

uint32_t __ocube_owner(const ocube_loop *loop, uint32_t iteration) {
    if (loop->schedule == OCUBE_CYCLIC) return iteration % OCUBE_NODES;
    return block_holding(loop->count, OCUBE_NODES, iteration);
}

/* Ranges come in batches, and each has 1 / `parts` of what remained before its batch. So a range's
   start depends on all before it, and this steps over the batches that went to other nodes. */
static bool set_shrinking(ocube_loop *loop, uint32_t ticket, uint32_t batch, uint32_t parts) {
    struct ocube_progress *done = &loop->progress;
    uint32_t count = loop->count;
    while (done->iterations < count) {
        uint32_t size = divide_up(count - done->iterations, parts), place = ticket - done->ranges;
        if (place < batch) return set_range(loop, done->iterations + place * size, size);
        done->ranges += batch;
        done->iterations += batch * size;
    }
    return false;
}

static inline __attribute__((always_inline)) bool set_next(ocube_loop *loop, ticket_source *fetch) {
    uint32_t nodes = OCUBE_NODES;
    switch (loop->schedule) {
    case OCUBE_STATIC: return loop->progress.ranges++ == 0 && set_block(loop);
    case OCUBE_CYCLIC: return set_range(loop, loop->progress.ranges++ * nodes + OCUBE_NODE, 1);
    case OCUBE_SELF: return set_range(loop, fetch(), 1);
    case OCUBE_CHUNK:
        require_chunk(loop);
        return set_range(loop, (uint64_t)fetch() * loop->chunk, loop->chunk);
    case OCUBE_GUIDED: return set_shrinking(loop, fetch(), 1, nodes);
    case OCUBE_FACTORING: return set_shrinking(loop, fetch(), nodes, 2 * nodes);
    }
    refuse_schedule(loop);
}

bool __ocube_next_range_of_node(ocube_loop *loop) {
    return set_next(loop, __ocube_fetch_ticket_for_cluster);
}

bool ocube_loop_next(ocube_loop *loop) {
    struct context *context = __ocube_context;
    if (context->open_loop != loop) {
        /* Several cores never open the context's loop, so each of their calls comes here. */
        if (has_other_cores()) return __ocube_next_range_of_core(loop);
        begin_loop(&context->open_loop, loop);
    } else {
        require_same_loop(loop);
    }
    if (set_next(loop, __ocube_fetch_ticket)) return true;
    context->open_loop = NULL;
    __ocube_agree(LOOP, loop->count, loop->schedule, loop->chunk);
    __ocube_drop_stale(&context->posts);
    return false;
}
