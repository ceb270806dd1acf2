/* The sum of the elements of a matrix product. Rank 0 makes A and B, scatters bands of A's rows and
   broadcasts B. Each rank keeps its band of C, and a reduction adds their sums. */
#include <mpi.h>
#include <stdio.h>

enum { N = 24 };

int a[N][N], b[N][N], c[N][N];

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int counts[ranks], places[ranks];
    for (int band = 0; band < ranks; band++) {
        places[band] = N * band / ranks * N;
        counts[band] = N * (band + 1) / ranks * N - places[band];
    }
    for (int i = 0; i < N && rank == 0; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = (i + 1) + (j + 1);
            b[i][j] = i - j;
        }
    }
    MPI_Scatterv(a, counts, places, MPI_INT, rank == 0 ? MPI_IN_PLACE : a, counts[rank], MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Bcast(b, N * N, MPI_INT, 0, MPI_COMM_WORLD);

    int rows = counts[rank] / N, sum = 0, total;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < N; j++) {
            int dot = 0;
            for (int k = 0; k < N; k++) dot += a[i][k] * b[k][j];
            c[i][j] = dot;
        }
    }
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < N; j++) sum += c[i][j];
    }
    MPI_Reduce(&sum, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d\n", total);
    MPI_Finalize();
    return 0;
}
