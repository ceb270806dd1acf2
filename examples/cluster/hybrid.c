/* Counts the primes below a limit, with shared memory inside each cluster and MPI between them.

   The argument is the limit. */
#include <cluster.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, ranks;
static atomic_int turn, primes;

static int is_prime(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) return 0;
    }
    return number > 1;
}

int main(int argc, char **argv) {
    int limit = argc > 1 ? atoi(argv[1]) : 2000;
    if (ocube_core() == 0) {
        int provided;
        MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    }
    ocube_sync_cores();

    /* The ranks take turns at runs of numbers, and a rank's next run goes to its first idle core. */
    enum { RUN = 10 };
    for (int first; (first = RUN * (turn++ * ranks + rank)) < limit;) {
        for (int number = first; number < first + RUN && number < limit; number++) {
            if (is_prime(number)) primes++;
        }
    }
    ocube_sync_cores();

    if (ocube_core() == 0) {
        int own = primes, total;
        MPI_Reduce(&own, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
        if (rank == 0) printf("%d primes below %d\n", total, limit);
        MPI_Finalize();
    }
    return 0;
}
