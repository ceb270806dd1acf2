/* Fibonacci numbers, with a thread for each call and another for each sum.

       ocube run examples/star-t/fib.c --machine star-t -- 15 */
#include <star_t.h>
#include <stdio.h>

/* A fork fills the first two. */
enum { N, CALLER, FIRST, SECOND };

static uint32_t next_node(void) {
    static uint32_t turn;
    return (OCUBE_NODE + ++turn) % OCUBE_NODES;
}

static void give_back(st_frame *frame, uint32_t value) {
    st_start(frame->slot[CALLER], value);
    st_release(frame);
}

static void sum(st_frame *frame) {
    give_back(frame, frame->slot[FIRST] + frame->slot[SECOND]);
}

static void fib(st_frame *frame) {
    uint32_t n = frame->slot[N];
    if (n < 2) {
        give_back(frame, n);
        return;
    }
    st_join(frame, 2, sum);
    st_fork(next_node(), fib, n - 1, st_slot(frame, FIRST));
    st_fork(next_node(), fib, n - 2, st_slot(frame, SECOND));
}

int main(int argc, char **argv) {
    if (OCUBE_NODE != 0) st_serve();

    static st_frame answer;
    st_join(&answer, 1, NULL);
    st_fork(0, fib, argc > 1 ? atoi(argv[1]) : 15, st_slot(&answer, 0));
    st_run();
    printf("%lu\n", answer.slot[0]);
    st_finish();
}
