/* Waits for requests, and tests them. */
#include "internal.h"

static MPI_Status *status_at(MPI_Status *statuses, int index) { return statuses ? statuses + index : NULL; }

static MPI_Request first_pending(int count, MPI_Request *requests) {
    for (int index = 0; index < count; index++) {
        if (requests[index] && !requests[index]->is_done) return requests[index];
    }
    return NULL;
}

/* Completes up to `most` of those that are done, and counts them. MPI_UNDEFINED if all are null. */
static int complete(int count, MPI_Request *requests, int most, bool waits, int *indices,
                    MPI_Status *statuses) {
    require_core_0();
    __mpi_poll();
    for (int done = 0;;) {
        for (int index = 0; index < count && done < most; index++) {
            if (!requests[index] || !requests[index]->is_done) continue;
            MPI_Wait(&requests[index], status_at(statuses, done));
            indices[done++] = index;
        }
        if (done) return done;
        MPI_Request pending = first_pending(count, requests);
        if (!pending) return MPI_UNDEFINED;
        if (!waits) return 0;
        __mpi_await_news(pending);
    }
}

static bool complete_one(int count, MPI_Request *requests, bool waits, int *index, MPI_Status *status) {
    *index = MPI_UNDEFINED;
    int done = complete(count, requests, 1, waits, index, status);
    if (done == MPI_UNDEFINED) MPI_Wait(&(MPI_Request){MPI_REQUEST_NULL}, status);
    return done;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
    require_core_0();
    if (*request) __mpi_wait(*request, status);
    else if (status) *status = (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS, 0};
    free(*request);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status) {
    return MPI_Testall(1, request, flag, status);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    for (int index = 0; index < count; index++) MPI_Wait(&requests[index], status_at(statuses, index));
    return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses) {
    require_core_0();
    __mpi_poll();
    *flag = !first_pending(count, requests);
    return *flag ? MPI_Waitall(count, requests, statuses) : MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status) {
    complete_one(count, requests, true, index, status);
    return MPI_SUCCESS;
}

int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status) {
    *flag = complete_one(count, requests, false, index, status);
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request *requests, int *done, int *indices, MPI_Status *statuses) {
    *done = complete(count, requests, count, true, indices, statuses);
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request *requests, int *done, int *indices, MPI_Status *statuses) {
    *done = complete(count, requests, count, false, indices, statuses);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *request) {
    require_core_0();
    REQUIRE(*request, "used `MPI_REQUEST_NULL`", 0, 0);
    if ((*request)->is_done) free(*request);
    else (*request)->is_detached = true;
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
