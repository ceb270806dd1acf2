/* Messages of one value. */
#include "ports.h"

static void require_core_0(void) {
    REQUIRE(ocube_core() == 0, "sent or awaited a value, which only core 0 of a cluster can do", 0, 0);
}

void ocube_send_value(int node, int64_t value) {
    require_core_0();
    REQUIRE((uint32_t)node < OCUBE_NODES, "sent a value to node %d, but the last node is %d", node,
            OCUBE_NODES - 1);
    __ocube_send(node, &(struct payload){.port = &__ocube_context->values, .value = value});
}

int64_t ocube_receive_value(int *source) {
    require_core_0();
    struct payload payload = {.port = &__ocube_context->values};
    uint32_t node = __ocube_take(&payload, NULL, &(struct note){.text = "waits for a value"});
    if (source) *source = node;
    return payload.value;
}
