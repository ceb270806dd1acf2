/* Matches messages with receives.

   A message is eager, and goes at once, while the sender's allowance of buffer at the receiver
   lasts. Otherwise it is announced, and its data goes when the receiver grants that. Each grant
   also returns the allowance that has become free. So a message that comes too early costs its
   receiver no more than a request's record, once the allowance is spent. */
#include "internal.h"
#include <stdio.h>
#include <unistd.h>

enum kind { EAGER, ANNOUNCEMENT, SYNCHRONOUS_ANNOUNCEMENT, GRANT, DATA };
enum { LEAST_ALLOWANCE = 1024, MOST_ALLOWANCE = 32768, LONGEST_BUFFERED = 65536, HEADROOM = 4096 };

struct queue {
    MPI_Request first, *end;
    enum wait wait;
};

/* Receives without a message, messages without a receive, and each end's wait for the other. */
static struct queue posted = {NULL, &posted.first, FOR_MATCH}, early = {NULL, &early.first, FOR_MATCH};
static struct queue announced = {NULL, &announced.first, FOR_ANSWER}, granted = {NULL, &granted.first, FOR_ANSWER};
static uint32_t allowance, spare_buffer;

void __mpi_open_protocol(void) {
    allowance = __ocube_boot.memory / 8 / OCUBE_NODES;
    if (allowance < LEAST_ALLOWANCE) allowance = LEAST_ALLOWANCE;
    if (allowance > MOST_ALLOWANCE) allowance = MOST_ALLOWANCE;
    spare_buffer = __ocube_boot.memory / 4;
    __mpi_open_transport();
}

void __mpi_close_protocol(void) {
    __mpi_flush();
    if (early.first) {
        char text[96];
        snprintf(text, sizeof text,
                 early.first->context % 2 ? "node %d never took part in a collective of node %d"
                                          : "node %d never received a message from node %d with tag %d",
                 (int)OCUBE_NODE, early.first->node, early.first->tag);
        __ocube_warn(text, "", "");
    }
    if (posted.first) __ocube_warn("`MPI_Finalize` found receives that no message matched", "", "");
}

void __mpi_mark_posted(uint32_t *communicators) {
    for (MPI_Request it = posted.first; it; it = it->next[FOR_MATCH]) {
        communicators[it->context / 64] |= 1u << it->context / 2 % 32;
    }
}

static void append(struct queue *queue, MPI_Request request) {
    *queue->end = request;
    queue->end = &request->next[queue->wait];
    *queue->end = NULL;
}

static MPI_Request unlink_at(struct queue *queue, MPI_Request *link) {
    MPI_Request request = *link;
    if (request && !(*link = request->next[queue->wait])) queue->end = link;
    return request;
}

static MPI_Request take_ticket(struct queue *queue, int node, uint32_t ticket) {
    MPI_Request *link = &queue->first;
    while ((*link)->node != node || (*link)->ticket != ticket) link = &(*link)->next[FOR_ANSWER];
    return unlink_at(queue, link);
}

static bool matches(const struct __mpi_request *receive, int node, int tag, uint16_t context) {
    return receive->context == context && (receive->node == node || receive->node == MPI_ANY_SOURCE) &&
           (receive->tag == tag || receive->tag == MPI_ANY_TAG);
}

static MPI_Request *find_early(const struct __mpi_request *receive) {
    MPI_Request *link = &early.first;
    while (*link && !matches(receive, (*link)->node, (*link)->tag, (*link)->context)) {
        link = &(*link)->next[FOR_MATCH];
    }
    return link;
}

static uint32_t eager_cost(uint32_t bytes) { return sizeof(struct __mpi_request) + bytes; }

static void transmit(MPI_Request request, struct header header) {
    request->transfer.node = request->node;
    request->transfer.header = header;
    request->transfer.data = request->buffer;
    __mpi_enqueue(&request->transfer);
}

static void grant(MPI_Request request) {
    append(&granted, request);
    transmit(request, (struct header){GRANT, false, request->ticket, __mpi_peer(request->node)->released, 0});
}

static void finish(MPI_Request request) {
    request->is_done = true;
    if (request->is_detached) free(request);
}

static void hand_over(MPI_Request message, MPI_Request receive) {
    memcpy(receive->buffer, message->buffer, message->bytes);
    if (message->is_eager) __mpi_peer(message->node)->released += eager_cost(message->bytes);
    else spare_buffer += eager_cost(message->bytes);
    free(message);
    finish(receive);
}

static void pair(MPI_Request receive, int node, int rank, int tag, uint32_t bytes) {
    if (receive->context % 2 && bytes != receive->bytes) {
        __ocube_fail("got %d bytes from rank %d, but its own count is of %d", bytes, rank, receive->bytes);
    }
    if (bytes > receive->bytes) {
        __ocube_fail("got %d bytes with tag %d for a receive that it had posted for %d", bytes, tag, receive->bytes);
    }
    receive->node = node;
    receive->rank = rank;
    receive->tag = tag;
    receive->bytes = bytes;
}

/* Many programs count on a send's returning before its receive is posted. No collective does. */
static bool is_worth_buffering(const struct header *header, uint16_t context) {
    uint32_t untouched = (char *)__builtin_frame_address(0) - (char *)sbrk(0);
    return header->kind == ANNOUNCEMENT && context % 2 == 0 && header->bytes <= LONGEST_BUFFERED &&
           eager_cost(header->bytes) <= spare_buffer && header->bytes + HEADROOM <= untouched / 2;
}

static MPI_Request keep_early(int node, const struct header *header) {
    uint16_t context = header->first >> 16;
    bool is_eager = header->kind == EAGER, is_buffered = is_eager || is_worth_buffering(header, context);
    MPI_Request message = __ocube_allocate(eager_cost(is_buffered ? header->bytes : 0));
    if (is_buffered && !is_eager) spare_buffer -= eager_cost(header->bytes);
    *message = (struct __mpi_request){
        .role = EARLY, .is_eager = is_eager, .is_buffered = is_buffered, .context = context,
        .node = node, .rank = (uint16_t)header->first, .tag = header->second,
        .buffer = (char *)(message + 1), .bytes = header->bytes,
    };
    append(&early, message);
    return message;
}

static MPI_Request hear_envelope(struct peer *peer, const struct header *header) {
    MPI_Request *link = &posted.first;
    while (*link && !matches(*link, peer->node, header->second, header->first >> 16)) link = &(*link)->next[FOR_MATCH];
    MPI_Request request = unlink_at(&posted, link);
    if (request) {
        pair(request, peer->node, (uint16_t)header->first, header->second, header->bytes);
        if (header->kind == EAGER) peer->released += eager_cost(header->bytes);
    } else {
        request = keep_early(peer->node, header);
    }
    if (header->kind != EAGER) {
        request->ticket = peer->heard++;
        if (request->role == RECEIVE || request->is_buffered) grant(request);
    }
    return request;
}

void *__mpi_begin(struct peer *peer, const struct header *header) {
    if (header->kind == GRANT) {
        MPI_Request send = take_ticket(&announced, peer->node, header->first);
        peer->refunded = header->second;
        transmit(send, (struct header){DATA, true, send->ticket, 0, send->bytes});
        return NULL;
    }
    peer->filling = header->kind == DATA ? take_ticket(&granted, peer->node, header->first)
                                         : hear_envelope(peer, header);
    return peer->filling->buffer;
}

void __mpi_filled(struct peer *peer) {
    MPI_Request request = peer->filling;
    if (request->heir) hand_over(request, request->heir);
    else finish(request);
}

void __mpi_sent(struct transfer *transfer) {
    if (transfer->header.has_data) finish((MPI_Request)transfer);
}

/* Returns whether there is another end. */
static bool prepare(MPI_Request request, void *buffer, uint32_t bytes, int rank, int tag, MPI_Comm comm) {
    MPI_Group group = group_of(comm);
    request->heir = NULL;
    request->is_detached = false;
    request->is_done = rank == MPI_PROC_NULL;
    request->context = comm->context;
    request->node = request->rank = rank;
    request->tag = request->is_done ? MPI_ANY_TAG : tag;
    request->buffer = buffer;
    request->bytes = request->is_done ? 0 : bytes;
    if (request->is_done) return false;
    bool is_receive = request->role == RECEIVE;
    REQUIRE(!bytes || (buffer && buffer != MPI_IN_PLACE), "gave no buffer for %d bytes", bytes, 0);
    REQUIRE(tag >= 0 || (is_receive && tag == MPI_ANY_TAG), "gave %d as a tag", tag, 0);
    if (!is_receive || rank != MPI_ANY_SOURCE) {
        require_rank(group, rank);
        request->node = node_of(group, rank);
    }
    return true;
}

void __mpi_send(MPI_Request send, const void *buffer, uint32_t bytes, int to, int tag, MPI_Comm comm,
                bool is_synchronous) {
    send->role = SEND;
    if (!prepare(send, (void *)buffer, bytes, to, tag, comm)) return;
    struct peer *peer = __mpi_peer(send->node);
    struct header header = {EAGER, true, comm->context << 16 | comm->group->rank, tag, bytes};
    if (is_synchronous || peer->spent - peer->refunded + eager_cost(bytes) > allowance) {
        header.kind = is_synchronous ? SYNCHRONOUS_ANNOUNCEMENT : ANNOUNCEMENT;
        header.has_data = false;
        send->ticket = peer->announced++;
        append(&announced, send);
    } else {
        peer->spent += eager_cost(bytes);
    }
    transmit(send, header);
}

void __mpi_receive(MPI_Request receive, void *buffer, uint32_t bytes, int from, int tag, MPI_Comm comm) {
    receive->role = RECEIVE;
    if (!prepare(receive, buffer, bytes, from, tag, comm)) return;
    MPI_Request message = unlink_at(&early, find_early(receive));
    if (!message) {
        append(&posted, receive);
        return;
    }
    pair(receive, message->node, message->rank, message->tag, message->bytes);
    if (!message->is_buffered) {
        receive->ticket = message->ticket;
        free(message);
        grant(receive);
    } else if (message->is_done) {
        hand_over(message, receive);
    } else {
        message->heir = receive;
    }
}

static struct note describe(const struct __mpi_request *request) {
    int rank = request->rank, tag = request->tag;
    if (request->context % 2) return (struct note){"waits for rank %d to take part", {rank}, NULL};
    if (request->role == SEND) {
        return (struct note){"waits for rank %d to receive %d bytes with tag %d", {rank, request->bytes, tag}, NULL};
    }
    if (rank == MPI_ANY_SOURCE) {
        return (struct note){tag < 0 ? "waits for any message" : "waits for a message with tag %d", {tag}, NULL};
    }
    return (struct note){
        tag < 0 ? "waits for a message from rank %d" : "waits for a message from rank %d with tag %d", {rank, tag}, NULL};
}

void __mpi_await_news(const struct __mpi_request *request) {
    if (!(OCUBE_EVENTS & OCUBE_HAS_PART(0))) {
        struct note note = describe(request), unmatched;
        MPI_Request message = early.first;
        while (message && message->context % 2) message = message->next[FOR_MATCH];
        if (message) {
            unmatched = (struct note){"holds an unmatched message from rank %d with tag %d", {message->rank, message->tag}, NULL};
            if (message->context != (request->context & ~1)) unmatched.text = "holds a message of another communicator";
            note.more = &unmatched;
        }
        __mpi_sleep(&note);
    }
    __mpi_poll();
}

static void give_status(const struct __mpi_request *request, MPI_Status *status) {
    if (status) *status = (MPI_Status){request->rank, request->tag, MPI_SUCCESS, request->bytes};
}

void __mpi_wait(MPI_Request request, MPI_Status *status) {
    while (!request->is_done) __mpi_await_news(request);
    give_status(request, status);
}

bool __mpi_probe(int from, int tag, MPI_Comm comm, bool waits, MPI_Status *status) {
    struct __mpi_request wanted, *found = &wanted;
    wanted.role = RECEIVE;
    if (prepare(&wanted, NULL, 0, from, tag, comm)) {
        __mpi_poll();
        while (!(found = *find_early(&wanted)) && waits) __mpi_await_news(&wanted);
    }
    if (found) give_status(found, status);
    return found;
}
