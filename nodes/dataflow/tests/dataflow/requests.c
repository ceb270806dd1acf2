/* Sends bursts of random requests to random nodes without waiting, and checks what they leave. */
#include <star_t.h>

enum { MOST_NODES = 128, ROUNDS = 6 };

/* Each sender has a row of its own on every node. */
static uint32_t once[MOST_NODES][ROUNDS], shared[MOST_NODES][ROUNDS], constant = 99;
static st_frame frames[ROUNDS];

static void echo(st_frame *frame) {
    st_start(frame->slot[1], frame->slot[0]);
    st_release(frame);
}

static uint32_t draw(void) {
    static uint32_t state;
    state = state * 1664525 + 1013904223 + 2 * OCUBE_NODE;
    return state >> 16;
}

int main(void) {
    static st_frame everyone;
    static uint32_t finished[MOST_NODES];
    uint32_t self = OCUBE_NODE;
    assert(OCUBE_NODES <= MOST_NODES);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        st_frame *frame = &frames[round];
        uint32_t node = draw() % OCUBE_NODES, value = self << 8 | round, writes_first = draw() & 1;
        st_address cell = st_at(node, &once[self][round]), other = st_at(draw() % OCUBE_NODES, &shared[self][round]);
        st_address fixed = st_at(draw() % OCUBE_NODES, &constant), slot = st_slot(frame, 0);
        st_join(frame, 30, NULL);
        if (writes_first) st_write(cell, value, slot);
        st_take(other, slot + 4);
        st_fork(node, echo, value, slot + 8);
        st_read(cell, slot + 12);
#pragma GCC unroll 24
        for (int load = 0; load < 24; load++) st_rload(fixed, slot + 20);
        st_read(cell, slot + 12);
        st_put(other, value, slot + 16);
        if (!writes_first) st_write(cell, value, slot);
    }
    for (int round = 0; round < ROUNDS; round++) {
        st_frame *frame = st_run();
        for (int slot = 0; slot < 5; slot++) assert(frame->slot[slot] == (self << 8 | (frame - frames)));
        assert(frame->slot[5] == 99);
    }

    st_write(st_at(0, &finished[self]), 1, ST_NOWHERE);
    if (self != 0) st_serve();
    st_join(&everyone, OCUBE_NODES, NULL);
    for (uint32_t node = 0; node < OCUBE_NODES; node++) st_read(st_here(&finished[node]), st_slot(&everyone, 0));
    st_run();
    st_finish();
}
