/* DOACROSS among the cores of clusters. Each core has an inbox in shared memory, which the cores of
   its own cluster fill directly, and core 0's handler fills for the others. */
#include "schedules.h"
#include <stdlib.h>

struct post {
    struct payload payload;
    struct post *next;
};

static struct inbox {
    /* First, so that a payload's port leads to the inbox. */
    struct port port;
    ocube_lock lock;
    /* Newest first. */
    struct post *posts;
    volatile uint32_t arrivals;
} OWN_BLOCK inboxes[OCUBE_MOST_CORES];

/* Core 0's handler takes these locks too, so interrupts go off. */
static uint32_t lock(struct inbox *inbox) {
    uint32_t status = disable_interrupts();
    __ocube_acquire(&inbox->lock);
    return status;
}

static void unlock(struct inbox *inbox, uint32_t status) {
    __ocube_release(&inbox->lock);
    restore_interrupts(status);
}

static void deliver(const struct payload *payload, uint32_t source) {
    (void)source;
    struct inbox *inbox = (struct inbox *)payload->port;
    struct post *post = __ocube_allocate(sizeof *post);
    post->payload = *payload;
    uint32_t status = lock(inbox);
    post->next = inbox->posts;
    inbox->posts = post;
    inbox->arrivals++;
    unlock(inbox, status);
    OCUBE_RAISE_WAKE_UP = 1u << (inbox - inboxes);
}

/* Before that of ports.c, which lets messages in. */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(100))) static void open_inboxes(void) {
    for (int core = 0; core < __ocube_cores; core++) inboxes[core].port.serve = deliver;
}

void __ocube_post_to_core(const ocube_loop *loop, int from, int to, int64_t value) {
    uint32_t node, core = __ocube_owning_core(loop, to, &node);
    struct payload post = {&inboxes[core].port, __ocube_context->epoch, from, to, value};
    if (node == OCUBE_NODE) deliver(&post, node);
    else __ocube_relay(node, &post);
}

/* Takes out the oldest that matches. */
static struct post *remove_post(struct inbox *inbox, const struct payload *wanted, matcher *matches) {
    uint32_t status = lock(inbox);
    struct post **oldest = NULL;
    for (struct post **link = &inbox->posts; *link; link = &(*link)->next) {
        if (matches(&(*link)->payload, wanted)) oldest = link;
    }
    struct post *post = oldest ? *oldest : NULL;
    if (post) *oldest = post->next;
    unlock(inbox, status);
    return post;
}

void __ocube_await_from_core(struct payload *wanted, matcher *matches, const struct note *note) {
    struct inbox *inbox = &inboxes[ocube_core()];
    struct post *post;
    for (uint32_t seen; seen = inbox->arrivals, !(post = remove_post(inbox, wanted, matches));) {
        __ocube_sleep_while(&inbox->arrivals, seen, note);
    }
    *wanted = post->payload;
    free(post);
}

void __ocube_drop_stale_posts(void) {
    struct inbox *inbox = &inboxes[ocube_core()];
    uint32_t status = lock(inbox);
    for (struct post **link = &inbox->posts, *post; (post = *link);) {
        if (post->payload.epoch == __ocube_context->epoch) {
            link = &post->next;
        } else {
            *link = post->next;
            free(post);
        }
    }
    unlock(inbox, status);
}
