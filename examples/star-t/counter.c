/* Every node adds to one cell of an M-structure. A take empties the cell, so only one can hold it.

       ocube run examples/star-t/counter.c --machine star-t --set network.nodes=64 */
#include <star_t.h>
#include <stdio.h>

enum { INCREMENTS = 100 };

static uint32_t counter, finished[1024];
static st_frame frame;

/* Waits for the replies of the frame, and gives the value in its first slot. */
static uint32_t wait(void) { return st_run()->slot[0]; }

int main(void) {
    assert(OCUBE_NODES <= 1024);
    st_address cell = st_at(0, &counter), reply = st_slot(&frame, 0);
    if (OCUBE_NODE == 0) st_put(cell, 0, ST_NOWHERE);
    for (int turn = 0; turn < INCREMENTS; turn++) {
        st_join(&frame, 1, NULL);
        st_take(cell, reply);
        st_put(cell, wait() + 1, ST_NOWHERE);
    }

    /* An I-structure tells node 0 that all have finished. */
    st_write(st_at(0, &finished[OCUBE_NODE]), 1, ST_NOWHERE);
    if (OCUBE_NODE != 0) return 0;
    st_join(&frame, OCUBE_NODES, NULL);
    for (uint32_t node = 0; node < OCUBE_NODES; node++) st_read(st_here(&finished[node]), reply);
    wait();
    st_join(&frame, 1, NULL);
    st_take(cell, reply);
    printf("%lu\n", wait());
}
