/* The sum of the elements of a matrix product. Node 0 makes A and B, and forks a thread on each node,
   which copies a band of A's rows and all of B by split-phase loads. Each keeps its band of C, and
   replies with its sum. */
#include <star_t.h>
#include <stdio.h>

enum { N = 24, HALF = N / 2 };
enum { CALLER = 1 }; /* The slot in which a fork leaves its continuation. */

int a[N][N], b[N][N], c[N][N];
st_frame halves[2];

/* Copies a row from node 0. A frame has too few slots for all of it. */
static void fetch(int *row) {
    for (int half = 0; half < 2; half++) {
        st_join(&halves[half], HALF, NULL);
        for (int j = 0; j < HALF; j++) st_rload(st_at(0, &row[half * HALF + j]), st_slot(&halves[half], j));
    }
    st_run();
    st_run();
    for (int half = 0; half < 2; half++) {
        for (int j = 0; j < HALF; j++) row[half * HALF + j] = halves[half].slot[j];
    }
}

static void multiply(st_frame *frame) {
    int first = N * OCUBE_NODE / OCUBE_NODES, end = N * (OCUBE_NODE + 1) / OCUBE_NODES, sum = 0;
    if (OCUBE_NODE != 0) {
        for (int i = first; i < end; i++) fetch(a[i]);
        for (int k = 0; k < N; k++) fetch(b[k]);
    }
    for (int i = first; i < end; i++) {
        for (int j = 0; j < N; j++) {
            int dot = 0;
            for (int k = 0; k < N; k++) dot += a[i][k] * b[k][j];
            c[i][j] = dot;
        }
    }
    for (int i = first; i < end; i++) {
        for (int j = 0; j < N; j++) sum += c[i][j];
    }
    st_start(frame->slot[CALLER], sum);
    st_release(frame);
}

int main(void) {
    if (OCUBE_NODE != 0) st_serve();

    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = (i + 1) + (j + 1);
            b[i][j] = i - j;
        }
    }
    int nodes = OCUBE_NODES, total = 0;
    st_frame sums[nodes];
    for (int node = 0; node < nodes; node++) {
        st_join(&sums[node], 1, NULL);
        st_fork(node, multiply, 0, st_slot(&sums[node], 0));
    }
    for (int node = 0; node < nodes; node++) total += st_run()->slot[0];
    printf("%d\n", total);
    st_finish();
}
