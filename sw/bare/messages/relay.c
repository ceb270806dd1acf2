/* Only core 0 may touch the ports, so the other cores of a cluster ask its handler to send. */
#include "../cluster/cores.h"
#include "ports.h"

static struct request {
    uint32_t node;
    const struct payload *payload;
} requests[OCUBE_MOST_CORES];

/* A bit for each core whose request waits. */
static OWN_BLOCK volatile uint32_t pending;

static void send_requests(void) {
    OCUBE_LOWER_WAKE_UP = 0;
    uint32_t cores = pending;
    OCUBE_BARRIER();
    for (int core = 1; cores >> core; core++) {
        if (cores >> core & 1) __ocube_reply(requests[core].node, requests[core].payload);
    }
    if (cores) __sync_fetch_and_and(&pending, ~cores);
}

/* After that of ports.c. */
__attribute__((constructor(102))) static void open_relay(void) {
    if (!has_other_cores() || OCUBE_NODES == 1) return;
    __ocube_on_event = send_requests;
    OCUBE_INTERRUPT_MASK |= OCUBE_WAKE_UP;
}

void __ocube_relay(uint32_t node, const struct payload *payload) {
    int core = ocube_core();
    if (core == 0) {
        __ocube_send(node, payload);
        return;
    }
    requests[core] = (struct request){node, payload};
    __sync_fetch_and_or(&pending, 1u << core);
    OCUBE_RAISE_WAKE_UP = 1;
    while (pending >> core & 1) {}
    OCUBE_BARRIER();
}
