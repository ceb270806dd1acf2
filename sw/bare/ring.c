/* A token goes round all the nodes three times, and each adds its address. */
#include "ocube.h"

enum { LAPS = 3 };

static ocube_ring ring;
static ocube_part part;

int main(void) {
    uint32_t node = OCUBE_NODE, next = (node + 1) % OCUBE_NODES, token = 0;
    ocube_listen(0, &ring);
    for (int lap = 1; lap <= LAPS; lap++) {
        if (node == 0) ocube_send(0, next, &token, 1);
        ocube_receive(0, &ring, &part);
        token = part.words[0] + node;
        if (node != 0) {
            ocube_send(0, next, &token, 1);
            continue;
        }
        ocube_print("lap ");
        ocube_print_number(lap);
        ocube_print(": ");
        ocube_print_number(token);
        ocube_print("\n");
    }
    return 0;
}
