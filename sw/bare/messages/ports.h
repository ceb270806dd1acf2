/* Short messages between ports, on which loops and jobs are built.

   They use class 1 alone, which leaves class 0 to MPI. Requests cannot block answers there, since
   the interrupt handler always empties the ring and never waits to send.

   In a cluster, only core 0 may use the ports. */
#ifndef MESSAGES_PORTS_H
#define MESSAGES_PORTS_H

#include "../jobs.h"
#include "../libc/node.h"
#include <stdbool.h>

enum { PAYLOAD_WORDS = 6 };

struct payload {
    /* A static one. Every node runs the same program, so it has the same address on each. */
    struct port *port;
    /* The sender's count of barriers, which tells one loop or sum from the next. */
    uint32_t epoch;
    uint32_t first, second;
    int64_t value;
};

struct message {
    union {
        struct payload payload;
        uint32_t words[PAYLOAD_WORDS];
    };
    struct message *next;
    /* The other end. */
    uint16_t node;
    /* While its parts arrive: the hardware's tag, and the words so far, in all and in order. */
    uint16_t tag;
    uint8_t filled, front;
};

struct port {
    /* If set, it gets each message, with interrupts off. Otherwise they queue. */
    void (*serve)(const struct payload *payload, uint32_t source);
    struct message *first, *last;
    /* A message has come since the queue was last searched. */
    bool has_news;
};

/* What `main` and each job have to themselves. */
struct context {
    struct port values, partial_sums, tickets, posts;
    uint32_t epoch;
    const void *open_loop;
    /* While it waits: where, and for what. */
    const struct port *awaited;
    const struct note *note;
};

/* That of `main` is first. */
extern struct context __ocube_contexts[1 + OCUBE_MOST_JOBS], *__ocube_context;

/* In a cluster of several cores, it takes the place of the context's `open_loop`. */
extern _Thread_local const void *__ocube_loop_of_core;

/* The handler calls it if the timer is due or a wake-up has come. Jobs set it for the one, and
   relay.c for the other; no node has both. */
extern void (*__ocube_on_event)(void);

#define REQUIRE(condition, text, first, second) \
    ((condition) ? (void)0 : __ocube_fail(text, first, second, 0))

/* Returns once the network has the message. */
void __ocube_send(uint32_t node, const struct payload *payload);

/* For a port's `serve`: returns at once. */
void __ocube_reply(uint32_t node, const struct payload *payload);

/* For any core of a cluster. Returns once core 0 has queued the message. */
void __ocube_relay(uint32_t node, const struct payload *payload);

typedef bool matcher(const struct payload *candidate, const struct payload *wanted);

/* Waits at the port of `wanted` for the oldest message that matches, or for any if `matches` is
   null. Overwrites `wanted` with it, and returns its source. */
uint32_t __ocube_take(struct payload *wanted, matcher *matches, const struct note *note);

/* Drops the messages of other epochs than the present one. */
void __ocube_drop_stale(struct port *port);

/* A barrier that ends the run unless every core has come to it for the same purpose. */
enum purpose { SYNC, SUM, SUM_DOUBLE, LOOP, JOBS };
void __ocube_agree(enum purpose purpose, uint32_t first, uint32_t second, uint32_t third);

#endif
