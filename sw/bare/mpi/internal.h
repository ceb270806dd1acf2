/* What the parts of MPI share. */
#ifndef MPI_INTERNAL_H
#define MPI_INTERNAL_H

#include "mpi.h"
#include "transport.h"
#include <stdlib.h>
#include <string.h>

struct __mpi_group {
    /* Zero for a group that is never freed. */
    int references;
    int size;
    /* That of this node, or MPI_UNDEFINED. */
    int rank;
    /* By rank. Without it, each rank is its node's address. */
    uint16_t *nodes;
};

struct __mpi_communicator {
    MPI_Group group;
    /* Even. Its collectives have the next, so that no receive of the program's can match theirs. */
    uint16_t context;
};

/* The tags of a collective's messages. Ranks that call different ones wait, and do not mix data. */
enum { BARRIER, BROADCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE, ALLREDUCE, SCAN };

/* A request waits in queues for its match, and for the answer to its announcement or grant.
   A message that is being buffered waits for both at once, so each wait has its own link. */
enum wait { FOR_MATCH, FOR_ANSWER, WAITS };

/* A send, a receive, or a message that has come before its receive. */
struct __mpi_request {
    struct transfer transfer;
    struct __mpi_request *next[WAITS];
    /* The receive that has matched an early message while its data was still arriving. */
    struct __mpi_request *heir;
    enum { SEND, RECEIVE, EARLY } role : 8;
    bool is_done, is_detached, is_eager, is_buffered;
    uint16_t context;
    uint32_t ticket;
    /* The other end. Before a receive is matched, they and the tag may be wildcards. */
    int node, rank, tag;
    char *buffer;
    /* The buffer's, and once a receive is matched, the message's. */
    uint32_t bytes;
};

/* The message layer, in protocol.c. */
void __mpi_send(MPI_Request request, const void *buffer, uint32_t bytes, int to, int tag,
                MPI_Comm comm, bool is_synchronous);
void __mpi_receive(MPI_Request request, void *buffer, uint32_t bytes, int from, int tag, MPI_Comm comm);
bool __mpi_probe(int from, int tag, MPI_Comm comm, bool waits, MPI_Status *status);
void __mpi_wait(MPI_Request request, MPI_Status *status);
/* Sleeps until there is news, which need not be of this request, and takes it in. */
void __mpi_await_news(const struct __mpi_request *request);
/* Sets the bit of each communicator in which a receive is posted, even one that has been freed. */
void __mpi_mark_posted(uint32_t *communicators);
void __mpi_open_protocol(void);
void __mpi_close_protocol(void);

/* Sends and receives at once in a collective. Either rank may be MPI_PROC_NULL. */
void __mpi_exchange(const void *out, uint32_t out_bytes, int to, void *in, uint32_t in_bytes,
                    int from, int tag, MPI_Comm comm);

static inline void send_share(const void *out, uint32_t bytes, int to, int tag, MPI_Comm comm) {
    __mpi_exchange(out, bytes, to, NULL, 0, MPI_PROC_NULL, tag, comm);
}

static inline void receive_share(void *in, uint32_t bytes, int from, int tag, MPI_Comm comm) {
    __mpi_exchange(NULL, 0, MPI_PROC_NULL, in, bytes, from, tag, comm);
}

MPI_Group __mpi_new_group(int most);
void __mpi_add_member(MPI_Group group, int node);
void __mpi_open_communicators(void);
bool __mpi_commutes(MPI_Op op);

/* Only core 0 of a cluster ever gets beyond the first. */
extern _Thread_local enum phase { BEFORE_INIT, RUNNING, FINALIZED } __mpi_phase;

#define REQUIRE(condition, text, first, second) \
    ((condition) ? (void)0 : __ocube_fail(text, first, second, 0))

static inline void require_core_0(void) {
    REQUIRE(ocube_core() == 0, "used MPI, which only core 0 of a cluster can do", 0, 0);
}

static inline int node_of(MPI_Group group, int rank) { return group->nodes ? group->nodes[rank] : rank; }

static inline MPI_Group group_of(MPI_Comm comm) {
    if (__mpi_phase != RUNNING) {
        require_core_0();
        __ocube_fail(__mpi_phase ? "used MPI after `MPI_Finalize`" : "used MPI before `MPI_Init`", 0, 0, 0);
    }
    REQUIRE(comm, "used `MPI_COMM_NULL`", 0, 0);
    return comm->group;
}

static inline void require_rank(MPI_Group group, int rank) {
    REQUIRE((unsigned)rank < (unsigned)group->size, "named rank %d, but the last is %d", rank, group->size - 1);
}

static inline uint32_t extent_of(MPI_Datatype type) {
    REQUIRE(type >> 7 > 0, "named a type that does not exist", 0, 0);
    return type >> 7;
}

static inline uint32_t bytes_of(int count, MPI_Datatype type) {
    int bytes;
    REQUIRE(!__builtin_mul_overflow(count, (int)extent_of(type), &bytes) && bytes >= 0,
            "gave %d as a count", count, 0);
    return bytes;
}

/* A communicator for the messages of the collectives of `comm`. */
static inline struct __mpi_communicator for_collectives(MPI_Comm comm) {
    MPI_Group group = group_of(comm);
    return (struct __mpi_communicator){group, comm->context | 1};
}

#endif
