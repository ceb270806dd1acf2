/* Runs a loop under every schedule. For each, every core prints the schedule, itself and its ranges. */
#include <cluster.h>
#include <loops.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int count = atoi(argv[argc - 1]);
    for (ocube_schedule schedule = OCUBE_STATIC; schedule <= OCUBE_FACTORING; schedule++) {
        ocube_loop loop = {.count = count, .schedule = schedule, .chunk = 3};
        int ranges[count + 1][2], taken = 0;
        while (ocube_loop_next(&loop)) {
            ranges[taken][0] = loop.first;
            ranges[taken++][1] = loop.end;
            for (volatile int turn = 10 * (loop.end - loop.first); turn > 0; turn--) {}
        }
        ocube_print_number(schedule);
        ocube_print(" ");
        ocube_print_number(OCUBE_NODE * ocube_cores() + ocube_core());
        for (int index = 0; index < 2 * taken; index++) {
            ocube_print(" ");
            ocube_print_number(ranges[index / 2][index % 2]);
        }
        ocube_print("\n");
    }
    return 0;
}
