/* The lower level of a loop: how a cluster shares its ranges among its cores. */
#include "schedules.h"

/* What is left of the cluster's range, in a schedule that asks for ranges. */
static OWN_BLOCK struct {
    ocube_lock lock;
    /* One more than the epoch of the loop that the rest is about. */
    uint32_t opened;
    bool is_exhausted;
    /* Factoring's batch: the ranges still to come, and their size. */
    uint32_t batch_left, batch_size;
    /* The loop as the upper level sees it. Its range shrinks as cores take from it. */
    ocube_loop range;
} pool;

static uint32_t worker_count(void) { return OCUBE_NODES * __ocube_cores; }

uint32_t __ocube_owning_core(const ocube_loop *loop, uint32_t iteration, uint32_t *node) {
    if (loop->schedule == OCUBE_CYCLIC) {
        uint32_t worker = iteration % worker_count();
        *node = worker / __ocube_cores;
        return worker % __ocube_cores;
    }
    *node = block_holding(loop->count, OCUBE_NODES, iteration);
    struct block outer = block_of(loop->count, OCUBE_NODES, *node);
    return block_holding(outer.size, __ocube_cores, iteration - outer.first);
}

static bool set_own_block(ocube_loop *loop) {
    struct block outer = block_of(loop->count, OCUBE_NODES, OCUBE_NODE);
    struct block inner = block_of(outer.size, __ocube_cores, ocube_core());
    return set_range(loop, outer.first + inner.first, inner.size);
}

static void open_pool(const ocube_loop *loop) {
    pool.range = (ocube_loop){.count = loop->count, .schedule = loop->schedule};
    pool.is_exhausted = false;
    if (OCUBE_NODES == 1) {
        pool.range.schedule = OCUBE_STATIC;
    } else if (loop->schedule == OCUBE_SELF || loop->schedule == OCUBE_CHUNK) {
        int chunk = loop->schedule == OCUBE_SELF ? 1 : loop->chunk;
        pool.range.schedule = OCUBE_CHUNK;
        if (__builtin_mul_overflow(chunk, __ocube_cores, &pool.range.chunk)) pool.range.chunk = INT32_MAX;
    }
}

static uint32_t next_size(const ocube_loop *loop, uint32_t left) {
    switch (loop->schedule) {
    case OCUBE_SELF: return 1;
    case OCUBE_CHUNK: return loop->chunk;
    case OCUBE_GUIDED: return divide_up(left, __ocube_cores);
    default:
        if (pool.batch_left == 0) {
            pool.batch_left = __ocube_cores;
            pool.batch_size = divide_up(left, 2 * __ocube_cores);
        }
        pool.batch_left--;
        return pool.batch_size;
    }
}

/* The core that finds the pool empty refills it, while any others wait for the lock. */
static bool take_from_pool(ocube_loop *loop) {
    ocube_loop *range = &pool.range;
    uint32_t opened = __ocube_context->epoch + 1;
    __ocube_acquire(&pool.lock);
    if (pool.opened != opened) {
        pool.opened = opened;
        open_pool(loop);
    }
    if (range->first == range->end && !pool.is_exhausted) {
        pool.is_exhausted = !__ocube_next_range_of_node(range);
        pool.batch_left = 0;
    }
    uint32_t first = range->first, left = range->end - first, size = next_size(loop, left);
    if (size > left) size = left;
    range->first += size;
    __ocube_release(&pool.lock);
    return set_range(loop, first, size);
}

static bool set_next(ocube_loop *loop) {
    switch (loop->schedule) {
    case OCUBE_STATIC: return loop->progress.ranges++ == 0 && set_own_block(loop);
    case OCUBE_CYCLIC: {
        uint32_t worker = OCUBE_NODE * __ocube_cores + ocube_core();
        return set_range(loop, loop->progress.ranges++ * worker_count() + worker, 1);
    }
    case OCUBE_CHUNK: require_chunk(loop); /* fall through */
    case OCUBE_SELF:
    case OCUBE_GUIDED:
    case OCUBE_FACTORING: return take_from_pool(loop);
    }
    refuse_schedule(loop);
}

/* A global loop, which each processor has a copy of, is shared in a cluster. Of two cores that
   open it, the later sees the other's entry. */
static void require_unshared(const ocube_loop *loop, bool is_open) {
    static const ocube_loop *volatile open_loops[OCUBE_MOST_CORES];
    if ((void *)loop > __builtin_frame_address(0)) return;
    open_loops[ocube_core()] = is_open ? loop : NULL;
    for (int core = 0; is_open && core < __ocube_cores; core++) {
        REQUIRE(core == ocube_core() || open_loops[core] != loop,
                "shares its `ocube_loop` with core %d; make it a local variable", core, 0);
    }
}

bool __ocube_next_range_of_core(ocube_loop *loop) {
    if (__ocube_loop_of_core != loop) {
        require_unshared(loop, true);
        begin_loop(&__ocube_loop_of_core, loop);
    } else {
        require_same_loop(loop);
    }
    if (set_next(loop)) return true;
    __ocube_loop_of_core = NULL;
    __ocube_agree(LOOP, loop->count, loop->schedule, loop->chunk);
    require_unshared(loop, false);
    if (__ocube_drop_stale_posts) __ocube_drop_stale_posts();
    return false;
}
