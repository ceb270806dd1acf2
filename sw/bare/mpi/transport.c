/* A transfer goes as frames, each a message of the hardware. A frame's first word counts the frames
   between its two nodes, and the first frame has three more words of header.

   An adaptive network reorders frames, and the packets within them. A part that comes before its
   turn waits on the heap. */
#include "transport.h"
#include <stdlib.h>
#include <string.h>

/* Packet numbers wrap at 256, and a packet may hold just one word. */
enum { FRAME_WORDS = 256, HEADER_WORDS = 4, RING_WORDS = 256, LONGEST_PART = 128 };
enum { KIND_SHIFT = 16, HAS_DATA = 1 << 24, NO_LABEL = -1 };

struct part {
    /* The hardware's tag for the frame, below the packet's number. */
    uint32_t label;
    uint8_t count;
    bool begins_frame, ends_frame;
};

struct early_part {
    struct early_part *next;
    struct part part;
    uint32_t words[];
};

struct channel {
    struct peer peer;
    uint16_t frames_sent, frames_taken;
    /* That of the last part to arrive. */
    uint32_t last_label;
    /* That of the next packet of the open frame, or NO_LABEL between frames. */
    uint32_t next_label;
    struct early_part *early;
    uint32_t header[HEADER_WORDS], header_words;
    char *target;
    uint32_t bytes_left;
};

static struct channel **channels;

/* A part that wraps round the ring is continued in `overflow`. */
static struct {
    ocube_ring ring;
    uint32_t overflow[LONGEST_PART + 2];
} inbox;

/* One frame is filled while the other is sent. */
static uint32_t frames[2][FRAME_WORDS], *frame = frames[0], staged_words;
static struct transfer *first, *last;
static bool has_begun;
static uint32_t bytes_staged;

void __mpi_open_transport(void) {
    size_t bytes = OCUBE_NODES * sizeof *channels;
    channels = memset(__ocube_allocate(bytes), 0, bytes);
    ocube_listen(0, &inbox.ring);
}

static __attribute__((noinline)) struct channel *open_channel(uint32_t node) {
    struct channel *channel = channels[node] = __ocube_allocate(sizeof *channel);
    *channel = (struct channel){.peer.node = node, .last_label = NO_LABEL, .next_label = NO_LABEL};
    return channel;
}

static inline struct channel *channel_to(uint32_t node) {
    return channels[node] ? channels[node] : open_channel(node);
}

struct peer *__mpi_peer(uint32_t node) { return &channel_to(node)->peer; }

static uint32_t data_bytes(const struct header *header) {
    return header->has_data ? header->bytes : 0;
}

static void stage(const struct transfer *transfer) {
    const struct header *header = &transfer->header;
    uint32_t words = 1;
    frame[0] = channel_to(transfer->node)->frames_sent++;
    if (!has_begun) {
        frame[0] |= header->kind << KIND_SHIFT | (header->has_data ? HAS_DATA : 0);
        frame[1] = header->first;
        frame[2] = header->second;
        frame[3] = header->bytes;
        words = HEADER_WORDS;
        has_begun = true;
        bytes_staged = 0;
    }
    uint32_t left = data_bytes(header) - bytes_staged, room = 4 * (FRAME_WORDS - words);
    uint32_t bytes = left < room ? left : room;
    if (bytes) memcpy(frame + words, transfer->data + bytes_staged, bytes);
    bytes_staged += bytes;
    staged_words = words + (bytes + 3) / 4;
}

static void send_frames(void) {
    while (first) {
        struct transfer *transfer = first;
        if (!staged_words) stage(transfer);
        if (!(OCUBE_EVENTS & OCUBE_CAN_SEND(0))) return;
        ocube_start(0, transfer->node, frame, staged_words);
        frame = frame == frames[0] ? frames[1] : frames[0];
        staged_words = 0;
        if (bytes_staged == data_bytes(&transfer->header)) {
            first = transfer->next;
            has_begun = false;
            __mpi_sent(transfer);
        }
    }
}

void __mpi_enqueue(struct transfer *transfer) {
    transfer->next = NULL;
    *(first ? &last->next : &first) = transfer;
    last = transfer;
    send_frames();
}

static void begin_transfer(struct channel *channel) {
    const uint32_t *words = channel->header;
    struct header header = {words[0] >> KIND_SHIFT, words[0] & HAS_DATA, words[1], words[2], words[3]};
    channel->bytes_left = data_bytes(&header);
    channel->target = __mpi_begin(&channel->peer, &header);
    if (header.has_data && !header.bytes) __mpi_filled(&channel->peer);
}

/* Networks that keep order, or do not cut frames into packets, give every part the number 0. */
static bool is_in_turn(const struct channel *channel, const struct part *part, const uint32_t *words) {
    if (channel->next_label == (uint32_t)NO_LABEL) {
        return part->begins_frame && (uint16_t)words[0] == channel->frames_taken;
    }
    return part->label == channel->next_label || part->label == (uint16_t)channel->next_label;
}

/* Most parts are a few whole words, for which a call of memcpy would cost more than the copying. */
static inline void copy(char *target, const uint32_t *words, uint32_t bytes) {
    if ((uintptr_t)target % 4 || bytes % 16) {
        memcpy(target, words, bytes);
        return;
    }
    for (uint32_t *to = (uint32_t *)target; bytes; bytes -= 16, to += 4, words += 4) {
        to[0] = words[0], to[1] = words[1], to[2] = words[2], to[3] = words[3];
    }
}

static inline __attribute__((always_inline)) void take(struct channel *channel, const struct part *part, const uint32_t *words) {
    const uint32_t *end = words + part->count;
    channel->next_label = part->label + (1 << 16);
    if (part->ends_frame) {
        /* The tag will come again, after 65,536 frames. */
        if ((uint16_t)channel->last_label == (uint16_t)part->label) channel->last_label = NO_LABEL;
        channel->next_label = NO_LABEL;
        channel->frames_taken++;
    }
    if (!channel->bytes_left) {
        uint32_t filled = channel->header_words;
        while (filled < HEADER_WORDS && words != end) channel->header[filled++] = *words++;
        channel->header_words = filled % HEADER_WORDS;
        if (filled == HEADER_WORDS) begin_transfer(channel);
    } else if (part->begins_frame) {
        words++;
    }
    if (words == end) return;
    uint32_t bytes = 4 * (end - words);
    if (bytes > channel->bytes_left) bytes = channel->bytes_left;
    copy(channel->target, words, bytes);
    channel->target += bytes;
    channel->bytes_left -= bytes;
    if (!channel->bytes_left) __mpi_filled(&channel->peer);
}

static __attribute__((noinline)) void set_aside(struct channel *channel, const struct part *part, const uint32_t *words) {
    struct early_part *early = __ocube_allocate(sizeof *early + 4 * part->count), **end;
    *early = (struct early_part){NULL, *part};
    memcpy(early->words, words, 4 * part->count);
    for (end = &channel->early; *end;) end = &(*end)->next;
    *end = early;
}

static __attribute__((noinline)) void take_early_parts(struct channel *channel) {
    for (struct early_part **link = &channel->early, *early; (early = *link);) {
        if (!is_in_turn(channel, &early->part, early->words)) {
            link = &early->next;
            continue;
        }
        *link = early->next;
        take(channel, &early->part, early->words);
        free(early);
        link = &channel->early;
    }
}

/* Returns the place of the next part. */
static uint32_t receive_part(uint32_t tail) {
    const uint32_t *stored = (const uint32_t *)&inbox + tail;
    uint32_t summary = stored[0], count = (uint8_t)(summary >> 16), end = tail + 2 + count;
    if (end > RING_WORDS) memcpy(inbox.overflow, inbox.ring.words, 4 * (end - RING_WORDS));
    struct channel *channel = channel_to((uint16_t)summary);
    uint32_t label = stored[1];
    struct part part = {label, count, label >> 16 == 0 && label != channel->last_label, summary >> 31};
    channel->last_label = label;
    if (is_in_turn(channel, &part, stored + 2)) {
        take(channel, &part, stored + 2);
        if (channel->early) take_early_parts(channel);
    } else {
        set_aside(channel, &part, stored + 2);
    }
    return end % RING_WORDS;
}

void __mpi_poll(void) {
    uint32_t head = OCUBE_HEAD(0), tail = OCUBE_TAIL(0);
    OCUBE_BARRIER();
    while (tail != head) {
        tail = receive_part(tail);
        OCUBE_BARRIER();
        OCUBE_TAIL(0) = tail;
    }
    if (first) send_frames();
}

static void sleep_until(uint32_t events, const struct note *note) {
    show_wait(note);
    ocube_await(OCUBE_HAS_PART(0) | events);
    end_wait(note);
}

void __mpi_sleep(const struct note *note) { sleep_until(first ? OCUBE_CAN_SEND(0) : 0, note); }

void __mpi_flush(void) {
    while (first || !(OCUBE_EVENTS & OCUBE_CAN_SEND(0))) {
        sleep_until(OCUBE_CAN_SEND(0), NULL);
        __mpi_poll();
    }
}
