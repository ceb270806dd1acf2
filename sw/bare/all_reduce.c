/* Every node learns the sum of the squares of all addresses: up a binomial tree, and down again.
   On a cube, each edge of that tree is one link. */
#include "ocube.h"

static ocube_ring ring;
static ocube_part part;

static uint32_t receive(void) {
    ocube_receive(0, &ring, &part);
    return part.words[0];
}

int main(void) {
    uint32_t node = OCUBE_NODE, nodes = OCUBE_NODES, sum = node * node;
    /* A node's children differ from it in one bit below its lowest one. */
    uint32_t span = node == 0 ? nodes : node & -node;
    ocube_listen(0, &ring);

    for (uint32_t bit = 1; bit < span && node + bit < nodes; bit *= 2) sum += receive();
    if (node != 0) {
        ocube_send(0, node - span, &sum, 1);
        sum = receive();
    }
    for (uint32_t bit = 1; bit < span && node + bit < nodes; bit *= 2) {
        ocube_send(0, node + bit, &sum, 1);
    }

    ocube_print("node ");
    ocube_print_number(node);
    ocube_print(" has the sum ");
    ocube_print_number(sum);
    ocube_print("\n");
    return 0;
}
