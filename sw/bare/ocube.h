/* The devices of an ocube node, for bare C programs. docs/processor.md describes them. */
#ifndef OCUBE_H
#define OCUBE_H

#include <stdint.h>

#define OCUBE_WORD(offset) (*(volatile uint32_t *)(0xF0000000u + (offset)))
#define OCUBE_CONSOLE OCUBE_WORD(0x00)
#define OCUBE_HALT OCUBE_WORD(0x04)
#define OCUBE_NODE OCUBE_WORD(0x08)
#define OCUBE_NODES OCUBE_WORD(0x0C)
#define OCUBE_EVENTS OCUBE_WORD(0x10)
#define OCUBE_INTERRUPT_MASK OCUBE_WORD(0x14)
#define OCUBE_ANSWER OCUBE_WORD(0x18)

/* A class is 0 for requests and 1 for replies. */
#define OCUBE_SEND_ADDRESS(class) OCUBE_WORD(0x20 + 0x20 * (class))
#define OCUBE_SEND_DESTINATION(class) OCUBE_WORD(0x24 + 0x20 * (class))
#define OCUBE_SEND_COUNT(class) OCUBE_WORD(0x28 + 0x20 * (class))
#define OCUBE_RING(class) OCUBE_WORD(0x2C + 0x20 * (class))
#define OCUBE_HEAD(class) OCUBE_WORD(0x30 + 0x20 * (class))
#define OCUBE_TAIL(class) OCUBE_WORD(0x34 + 0x20 * (class))

#define OCUBE_TIMER OCUBE_WORD(0x70)

/* Only the nodes of a program that `ocube cc` has linked have these. */
#define OCUBE_CODE_END OCUBE_WORD(0x78)
#define OCUBE_STACK_LIMIT OCUBE_WORD(0x7C)

/* The bits of OCUBE_EVENTS and OCUBE_INTERRUPT_MASK. */
#define OCUBE_HAS_PART(class) (1u << (class))
#define OCUBE_CAN_SEND(class) (4u << (class))
#define OCUBE_POLL 16u
#define OCUBE_SWEEP 32u
#define OCUBE_TIMER_DUE 64u

/* Keeps the compiler from moving memory accesses past the hardware's own. */
#define OCUBE_BARRIER() __asm__ volatile("" ::: "memory")

/* Unless `condition` holds, ends the run with `text`, which follows "node 3". Unlike `assert` it makes no
   call, so a function that uses it can stay a leaf. The program must be linked by `ocube cc`. */
#define OCUBE_REQUIRE(condition, text) \
    do { \
        static const char *const ocube_note_[5] = {text}; \
        if (__builtin_expect(!(condition), 0)) { \
            __asm__ volatile("sw %0, __ocube_boot + 32, t0; csrci mstatus, 8; csrw mtvec, zero; ebreak" \
                             :: "r"(ocube_note_) : "t0", "memory"); \
            __builtin_unreachable(); \
        } \
    } while (0)

typedef struct { uint32_t words[256]; } __attribute__((aligned(1024))) ocube_ring;

/* Consecutive words of one frame. A frame of one word, or of one packet on a network of packets,
   always comes as one part. */
typedef struct {
    uint16_t source;
    uint16_t tag;   /* counts the source's frames in this class */
    uint8_t number; /* counts the frame's packets, on a network that does not keep order */
    uint8_t count;
    uint8_t ends_frame;
    uint32_t words[128];
} ocube_part;

static inline void ocube_print(const char *text) {
    while (*text) OCUBE_CONSOLE = *text++;
}

static inline void ocube_print_number(uint32_t number) {
    if (number >= 10) ocube_print_number(number / 10);
    OCUBE_CONSOLE = '0' + number % 10;
}

static inline uint32_t ocube_cycles(void) {
    uint32_t cycles;
    __asm__ volatile("rdcycle %0" : "=r"(cycles));
    return cycles;
}

/* Sleeps until one of `events` holds, or one that the program has unmasked for its handler. */
static inline void ocube_await(uint32_t events) {
    uint32_t status, enables;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(status) :: "memory");
    __asm__ volatile("csrrs %0, mie, %1" : "=r"(enables) : "r"(0x800));
    uint32_t mask = OCUBE_INTERRUPT_MASK;
    OCUBE_INTERRUPT_MASK = mask | events;
    __asm__ volatile("wfi" ::: "memory");
    OCUBE_INTERRUPT_MASK = mask;
    __asm__ volatile("csrw mie, %0; csrs mstatus, %1" :: "r"(enables), "r"(status & 8) : "memory");
}

/* Starts a frame of 1 to 65,535 words, which must stay as they are until OCUBE_CAN_SEND. */
static inline void ocube_start(int class, uint32_t node, const uint32_t *words, uint32_t count) {
    OCUBE_BARRIER();
    OCUBE_SEND_ADDRESS(class) = (uint32_t)words;
    OCUBE_SEND_DESTINATION(class) = node;
    OCUBE_SEND_COUNT(class) = count;
}

/* Returns once the network has the whole frame. */
static inline void ocube_send(int class, uint32_t node, const uint32_t *words, uint32_t count) {
    ocube_start(class, node, words, count);
    while (!(OCUBE_EVENTS & OCUBE_CAN_SEND(class))) {}
    OCUBE_BARRIER();
}

/* Until a class has its ring, what is sent to the node waits in the network. */
static inline void ocube_listen(int class, ocube_ring *ring) {
    OCUBE_RING(class) = (uint32_t)ring;
}

/* Waits for the next part. */
static inline void ocube_receive(int class, const ocube_ring *ring, ocube_part *part) {
    while (!(OCUBE_EVENTS & OCUBE_HAS_PART(class))) {}
    OCUBE_BARRIER();
    uint8_t place = OCUBE_TAIL(class);
    uint32_t summary = ring->words[place++];
    uint32_t label = ring->words[place++];
    part->source = summary;
    part->count = summary >> 16;
    part->ends_frame = summary >> 31;
    part->tag = label;
    part->number = label >> 16;
    for (int word = 0; word < part->count; word++) part->words[word] = ring->words[place++];
    OCUBE_BARRIER();
    OCUBE_TAIL(class) = place;
}

#endif
