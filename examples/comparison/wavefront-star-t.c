/* The last element of a table in which each depends on three neighbours. Each node has a strip of
   columns, and writes the end of each row to an I-structure, which the node on its right reads. */
#include <star_t.h>
#include <stdio.h>

enum { N = 48 };

uint32_t edge[N];
st_frame left;

int main(void) {
    int node = OCUBE_NODE, nodes = OCUBE_NODES;
    int width = (N - 1) * (node + 1) / nodes - (N - 1) * node / nodes;
    int t[N][width + 1]; /* Column 0 is the last column of the strip on the left. */
    for (int j = 0; j <= width; j++) t[0][j] = 1;
    for (int i = 1; i < N; i++) {
        if (node == 0) {
            t[i][0] = 1;
        } else {
            st_join(&left, 1, NULL);
            st_read(st_at(node - 1, &edge[i]), st_slot(&left, 0));
            t[i][0] = st_run()->slot[0];
        }
        for (int j = 1; j <= width; j++) t[i][j] = (t[i - 1][j] + t[i][j - 1] + t[i - 1][j - 1]) % 10007;
        if (node < nodes - 1) st_write(st_here(&edge[i]), t[i][width], ST_NOWHERE);
    }
    if (node == nodes - 1) printf("%d\n", t[N - 1][width]);
    return 0;
}
