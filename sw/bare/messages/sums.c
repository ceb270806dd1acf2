/* Barriers and sums, by recursive doubling. Nodes beyond a power of two go through a partner.
   Before that, core 0 of each cluster adds up its cores' values in the order of their numbers. */
#include "../cluster/cores.h"
#include "ports.h"

typedef int64_t adder(int64_t left, int64_t right);

union bits {
    int64_t integer;
    double real;
};

_Thread_local const void *__ocube_loop_of_core;

static void give(uint32_t node, uint32_t purpose, int64_t value) {
    struct context *context = __ocube_context;
    struct payload sum = {&context->partial_sums, context->epoch, OCUBE_NODE, purpose, value};
    __ocube_send(node, &sum);
}

static bool is_from(const struct payload *candidate, const struct payload *wanted) {
    return candidate->epoch == wanted->epoch && candidate->first == wanted->first;
}

static int64_t get(uint32_t node, uint32_t purpose) {
    struct context *context = __ocube_context;
    struct payload sum = {&context->partial_sums, context->epoch, node, 0, 0};
    __ocube_take(&sum, is_from, &(struct note){"waits at a barrier for node %d", {node}, NULL});
    REQUIRE(sum.second == purpose,
            "and node %d are in different loops, sums or jobs; every node must make the same calls",
            node, 0);
    return sum.value;
}

static int64_t add_up_nodes(uint32_t purpose, int64_t value, adder *add) {
    REQUIRE(!__ocube_context->open_loop, "came to a barrier before its loop had ended", 0, 0);
    uint32_t node = OCUBE_NODE, nodes = OCUBE_NODES, cube = 1;
    while (2 * cube <= nodes) cube *= 2;
    if (node >= cube) {
        give(node - cube, purpose, value);
        value = get(node - cube, purpose);
    } else {
        bool has_partner = node + cube < nodes;
        if (has_partner) value = add(value, get(node + cube, purpose));
        for (uint32_t bit = 1; bit < cube; bit *= 2) {
            give(node ^ bit, purpose, value);
            value = add(value, get(node ^ bit, purpose));
        }
        if (has_partner) give(node + cube, purpose, value);
    }
    __ocube_context->epoch++;
    return value;
}

static __attribute__((noinline)) int64_t add_up_cores(uint32_t purpose, int64_t value, adder *add) {
    static OWN_BLOCK struct barrier barrier;
    static struct share {
        uint32_t purpose;
        int64_t value;
    } shares[OCUBE_MOST_CORES];
    static int64_t total;
    REQUIRE(!__ocube_loop_of_core, "came to a barrier before its loop had ended", 0, 0);
    shares[ocube_core()] = (struct share){purpose, value};
    __ocube_gather(&barrier);
    if (ocube_core() != 0) return total;
    for (int core = 1; core < __ocube_cores; core++) {
        REQUIRE(shares[core].purpose == purpose,
                "and core %d are in different loops or sums; every core must make the same calls",
                core, 0);
        value = add(value, shares[core].value);
    }
    total = add_up_nodes(purpose, value, add);
    __ocube_dismiss(&barrier);
    return total;
}

static inline int64_t add_up(uint32_t purpose, int64_t value, adder *add) {
    return has_other_cores() ? add_up_cores(purpose, value, add) : add_up_nodes(purpose, value, add);
}

static int64_t add_integers(int64_t left, int64_t right) { return (uint64_t)left + right; }

static int64_t add_reals(int64_t left, int64_t right) {
    return (union bits){.real = (union bits){left}.real + (union bits){right}.real}.integer;
}

void __ocube_agree(enum purpose purpose, uint32_t first, uint32_t second, uint32_t third) {
    enum { FNV_PRIME = 16777619 };
    uint32_t hash = ((first * FNV_PRIME ^ second) * FNV_PRIME ^ third) * FNV_PRIME ^ purpose;
    add_up(hash, 0, add_integers);
}

void ocube_sync(void) { add_up(SYNC, 0, add_integers); }

int64_t ocube_sum(int64_t value) { return add_up(SUM, value, add_integers); }

double ocube_sum_double(double value) {
    return (union bits){add_up(SUM_DOUBLE, (union bits){.real = value}.integer, add_reals)}.real;
}
