/* Hides latency with threads. Each loads a word from the farthest node, and goes on when it comes.

       ocube run examples/star-t/latency.c --machine star-t -- THREADS LOADS [NODES]

   Each node makes LOADS loads in all. With NODES, only so many nodes do, and the rest just serve. */
#include <star_t.h>

enum { MOST_THREADS = 64 };

static uint32_t word = 1;
static st_address far;
static int unasked, threads;
static uint32_t sum;
static st_frame frames[MOST_THREADS], done;

static void load(st_frame *frame) {
    sum += frame->slot[0];
    if (unasked-- > 0) {
        st_join(frame, 1, load);
        st_rload(far, st_slot(frame, 0));
    } else if (--threads == 0) {
        st_join(&done, 0, NULL);
    }
}

int main(int argc, char **argv) {
    threads = argc > 1 ? atoi(argv[1]) : 8;
    unasked = argc > 2 ? atoi(argv[2]) : 1000;
    assert(threads > 0 && threads <= MOST_THREADS);
    if (argc > 3 && OCUBE_NODE >= (uint32_t)atoi(argv[3])) return 0;

    far = st_at(OCUBE_NODES - 1 - OCUBE_NODE, &word);
    uint32_t start = ocube_cycles();
    for (int thread = 0; thread < threads; thread++) st_join(&frames[thread], 0, load);
    st_run();
    if (OCUBE_NODE != 0) return 0;

    /* The other cores would idle through a `printf`, and that would count against them. */
    uint32_t cycles = ocube_cycles() - start;
    ocube_print_number(sum);
    ocube_print(" loads in ");
    ocube_print_number(cycles);
    ocube_print(" cycles\n");
}
