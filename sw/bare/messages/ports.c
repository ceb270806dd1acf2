/* Moves messages between the network and the ports, from the interrupt handler. */
#include "ports.h"

enum { CLASS = 1, EXTERNAL_INTERRUPT = 0x800 };

struct context __ocube_contexts[1 + OCUBE_MOST_JOBS], *__ocube_context = __ocube_contexts;
void (*__ocube_on_event)(void);

void __ocube_trap(void);

static ocube_ring ring;
static struct port outgoing;
static struct message *spare, *incomplete, *leaving;

/* Before `main`, so that the dispenser answers even if its own node is late for the loop. */
__attribute__((constructor(101))) static void open_ports(void) {
    __ocube_needs_locks = true;
    ocube_listen(CLASS, &ring);
    OCUBE_INTERRUPT_MASK = OCUBE_HAS_PART(CLASS);
    __asm__ volatile("csrw mtvec, %0; csrs mie, %1" :: "r"(__ocube_trap), "r"(EXTERNAL_INTERRUPT));
    enable_interrupts();
}

static struct message *allocate(void) {
    struct message *message = spare;
    if (!message) return __ocube_allocate(sizeof *message);
    spare = message->next;
    return message;
}

static void release(struct message *message) {
    message->next = spare;
    spare = message;
}

static void append(struct port *port, struct message *message) {
    message->next = NULL;
    *(port->first ? &port->last->next : &port->first) = message;
    port->last = message;
    port->has_news = true;
}

/* `before` is null for the first message. */
static struct message *remove_after(struct port *port, struct message *before) {
    struct message **link = before ? &before->next : &port->first, *message = *link;
    *link = message->next;
    if (port->last == message) port->last = before;
    return message;
}

static void deliver(struct message *message) {
    struct port *port = message->payload.port;
    if (port->serve) {
        port->serve(&message->payload, message->node);
        release(message);
    } else {
        append(port, message);
    }
}

/* Interrupts are off, so no other job can come between the three stores. */
static void send_next(void) {
    if (OCUBE_EVENTS & OCUBE_CAN_SEND(CLASS)) {
        if (leaving) release(leaving);
        leaving = remove_after(&outgoing, NULL);
        ocube_start(CLASS, leaving->node, leaving->words, PAYLOAD_WORDS);
    }
    uint32_t others = OCUBE_INTERRUPT_MASK & ~OCUBE_CAN_SEND(CLASS);
    OCUBE_INTERRUPT_MASK = others | (outgoing.first ? OCUBE_CAN_SEND(CLASS) : 0);
}

void __ocube_reply(uint32_t node, const struct payload *payload) {
    struct message *message = allocate();
    message->payload = *payload;
    message->node = node;
    if (node == OCUBE_NODE) {
        deliver(message);
    } else {
        append(&outgoing, message);
        send_next();
    }
}

void __ocube_send(uint32_t node, const struct payload *payload) {
    void (*handler)(void);
    __asm__ volatile("csrr %0, mtvec" : "=r"(handler));
    uint32_t status = disable_interrupts();
    REQUIRE(status && handler == __ocube_trap,
            "has replaced or disabled the interrupt handler that loops and jobs need", 0, 0);
    __ocube_reply(node, payload);
    enable_interrupts();
    while (outgoing.first || !(OCUBE_EVENTS & OCUBE_CAN_SEND(CLASS))) {
        ocube_await(OCUBE_CAN_SEND(CLASS));
    }
}

/* Circuits and small packets cut a message into parts, which an adaptive network also reorders. */
static void reassemble(uint32_t summary, uint32_t label, uint8_t place) {
    uint16_t source = summary, tag = label;
    uint8_t count = summary >> 16, packet = label >> 16;
    struct message **link = &incomplete, *message;
    while ((message = *link) && (message->node != source || message->tag != tag)) {
        link = &message->next;
    }
    if (!message) {
        *link = message = allocate();
        *message = (struct message){.node = source, .tag = tag};
    }
    /* Every packet but the last is full, and parts that keep their order are all numbered 0. */
    bool is_last = summary >> 31;
    uint32_t offset = is_last ? PAYLOAD_WORDS - count : packet ? packet * count : message->front;
    if (!packet) message->front += count;
    for (int word = 0; word < count; word++) message->words[offset + word] = ring.words[place++];
    message->filled += count;
    if (message->filled < PAYLOAD_WORDS) return;
    *link = message->next;
    deliver(message);
}

/* Returns the place of the next part. */
static uint8_t receive_part(uint8_t place) {
    uint32_t summary = ring.words[place++], label = ring.words[place++];
    uint8_t count = summary >> 16;
    REQUIRE(count <= PAYLOAD_WORDS, "got a message in class 1, which loops and jobs use", 0, 0);
    if (count == PAYLOAD_WORDS) {
        struct message *message = allocate();
        message->node = summary;
#pragma GCC unroll 6
        for (int word = 0; word < PAYLOAD_WORDS; word++) {
            message->words[word] = ring.words[(uint8_t)(place + word)];
        }
        deliver(message);
    } else {
        reassemble(summary, label, place);
    }
    return place + count;
}

void __ocube_interrupt(void) {
    uint8_t head = OCUBE_HEAD(CLASS), tail = OCUBE_TAIL(CLASS);
    OCUBE_BARRIER();
    while (tail != head) {
        tail = receive_part(tail);
        OCUBE_BARRIER();
        OCUBE_TAIL(CLASS) = tail;
    }
    if (outgoing.first) send_next();
    if (__ocube_on_event && (OCUBE_EVENTS & (OCUBE_TIMER_DUE | OCUBE_WAKE_UP))) __ocube_on_event();
}

static struct message *find(const struct payload *wanted, matcher *matches) {
    struct port *port = wanted->port;
    port->has_news = false;
    for (struct message *before = NULL, *it = port->first; it; before = it, it = it->next) {
        if (!matches || matches(&it->payload, wanted)) return remove_after(port, before);
    }
    return NULL;
}

uint32_t __ocube_take(struct payload *wanted, matcher *matches, const struct note *note) {
    struct context *context = __ocube_context;
    struct message *message;
    disable_interrupts();
    context->awaited = wanted->port;
    context->note = note;
    while (!(message = find(wanted, matches))) {
        show_wait(note);
        /* To the other jobs this is the same as spinning, but the report counts it as waiting. */
        __asm__ volatile("wfi" ::: "memory");
        end_wait(note);
        enable_interrupts();
        disable_interrupts();
    }
    context->awaited = NULL;
    *wanted = message->payload;
    uint32_t source = message->node;
    release(message);
    enable_interrupts();
    return source;
}

void __ocube_drop_stale(struct port *port) {
    disable_interrupts();
    for (struct message *before = NULL, *it; (it = before ? before->next : port->first);) {
        if (it->payload.epoch == __ocube_context->epoch) before = it;
        else release(remove_after(port, before));
    }
    enable_interrupts();
}
