/* The last element of a table in which each depends on three neighbours. Each rank has a strip of
   columns, and sends the end of each row to the rank on its right. */
#include <mpi.h>
#include <stdio.h>

enum { N = 48 };

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int width = (N - 1) * (rank + 1) / ranks - (N - 1) * rank / ranks;
    int t[N][width + 1]; /* Column 0 is the last column of the strip on the left. */
    for (int j = 0; j <= width; j++) t[0][j] = 1;
    for (int i = 1; i < N; i++) {
        if (rank == 0) t[i][0] = 1;
        else MPI_Recv(&t[i][0], 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int j = 1; j <= width; j++) t[i][j] = (t[i - 1][j] + t[i][j - 1] + t[i - 1][j - 1]) % 10007;
        if (rank < ranks - 1) MPI_Send(&t[i][width], 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
    }
    if (rank == ranks - 1) printf("%d\n", t[N - 1][width]);
    MPI_Finalize();
    return 0;
}
