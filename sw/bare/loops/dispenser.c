/* The dispenser is a fetch-and-add on a range's number, from which each node works out the range.
   So it needs to know nothing of a loop, and can serve one that its own node has not reached. */
#include "schedules.h"

enum { DISPENSER = 0 };

/* One for each context. */
static struct counter {
    uint32_t epoch, next;
} counters[1 + OCUBE_MOST_JOBS];

/* A loop ends in a barrier, so no request for it can follow one for the next. */
static uint32_t fetch_and_add(uint32_t context, uint32_t epoch) {
    struct counter *counter = &counters[context];
    if (counter->epoch != epoch) *counter = (struct counter){epoch, 0};
    return counter->next++;
}

static void answer(const struct payload *request, uint32_t source) {
    uint32_t context = request->first, ticket = fetch_and_add(context, request->epoch);
    __ocube_reply(source, &(struct payload){&__ocube_contexts[context].tickets, 0, ticket, 0, 0});
}

static struct port requests = {.serve = answer};

uint32_t __ocube_fetch_ticket(void) {
    uint32_t context = __ocube_context - __ocube_contexts, epoch = __ocube_context->epoch;
    if (OCUBE_NODE == DISPENSER) {
        uint32_t status = disable_interrupts(), ticket = fetch_and_add(context, epoch);
        restore_interrupts(status);
        return ticket;
    }
    __ocube_send(DISPENSER, &(struct payload){&requests, epoch, context, 0, 0});
    struct payload ticket = {&__ocube_context->tickets, 0, 0, 0, 0};
    struct note note = {"waits for a range from node %d", {DISPENSER}, NULL};
    __ocube_take(&ticket, NULL, &note);
    return ticket.first;
}

/* A cluster has one request under way at most, for which any of its cores may be waiting. */
static struct {
    uint32_t core, ticket;
    volatile uint32_t answers;
} asker;

static void pass_on(const struct payload *ticket, uint32_t source) {
    (void)source;
    asker.ticket = ticket->first;
    OCUBE_BARRIER();
    asker.answers++;
    OCUBE_RAISE_WAKE_UP = 1u << asker.core;
}

static struct port cluster_tickets = {.serve = pass_on};

static void answer_cluster(const struct payload *request, uint32_t source) {
    __ocube_reply(source, &(struct payload){&cluster_tickets, 0, fetch_and_add(0, request->epoch), 0, 0});
}

static struct port cluster_requests = {.serve = answer_cluster};

uint32_t __ocube_fetch_ticket_for_cluster(void) {
    uint32_t answers = asker.answers;
    asker.core = ocube_core();
    __ocube_relay(DISPENSER, &(struct payload){&cluster_requests, __ocube_context->epoch, 0, 0, 0});
    struct note note = {"waits for a range from node %d", {DISPENSER}, NULL};
    __ocube_sleep_while(&asker.answers, answers, &note);
    return asker.ticket;
}
