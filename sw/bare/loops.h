/* Shares a loop's iterations among all the nodes. docs/scheduling.md has more.
   In a cluster, every core takes part with its own `ocube_loop`: see docs/cluster-programs.md.

       ocube_loop loop = {.count = n, .schedule = OCUBE_GUIDED};
       while (ocube_loop_next(&loop)) {
           for (int i = loop.first; i < loop.end; i++) mine += f(i);
       }
       total = ocube_sum(mine);
*/
#ifndef OCUBE_LOOPS_H
#define OCUBE_LOOPS_H

#include "messages.h"
#include <stdbool.h>

/* For p nodes. All but the first two ask the dispenser, on node 0, for each range. */
typedef enum {
    OCUBE_STATIC,    /* one block for each node */
    OCUBE_CYCLIC,    /* iteration i on node i mod p */
    OCUBE_SELF,      /* one iteration at a time */
    OCUBE_CHUNK,     /* `chunk` at a time */
    OCUBE_GUIDED,    /* remaining / p, rounded up */
    OCUBE_FACTORING, /* batches of p ranges, each of remaining / 2p, rounded up */
} ocube_schedule;

typedef struct {
    /* The program sets these, alike on every node. */
    int count;
    ocube_schedule schedule;
    int chunk;

    /* The range to run, which excludes `end`. */
    int first, end;

    /* The library's own. */
    struct ocube_progress {
        uint32_t ranges, iterations;
    } progress;
} ocube_loop;

/* Gives this node its next range, which is never empty. If there is none, waits until every node
   has finished and returns false; the loop can then be run again. Every node must get that far. */
bool ocube_loop_next(ocube_loop *loop);

/* DOACROSS, in a static or cyclic loop: iteration `from` passes a value to the later one `to`.
   A post beyond the last iteration does nothing, and a wait for one before the first gives 0. */
void ocube_loop_post(const ocube_loop *loop, int from, int to, int64_t value);
int64_t ocube_loop_await(const ocube_loop *loop, int from, int to);

#endif
