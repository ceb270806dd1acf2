/* Standard output, standard error and warnings, over the console's lines of up to 511 bytes.

   A short line of standard output goes as it is. Any other piece of text starts with a tag, and a
   piece that leaves its line unfinished ends with one. A tag is ESCAPE, the stream's letter and
   four hexadecimal digits: the node's address, times its cores, plus the core's number. ESCAPE in
   the text is doubled. Each core has a line of the console to itself. */
#include "node.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { ESCAPE = 0x1e, LONGEST_PIECE = 496 };
enum stream { OUTPUT, ERROR, WARNING };

static _Thread_local enum stream current;
static _Thread_local int piece_bytes;
static _Thread_local bool is_unfinished[3];

static void tag(enum stream stream) {
    uint32_t writer = OCUBE_NODE * __ocube_cores + ocube_core();
    OCUBE_CONSOLE = ESCAPE;
    OCUBE_CONSOLE = "oew"[stream];
    for (int shift = 12; shift >= 0; shift -= 4) {
        OCUBE_CONSOLE = "0123456789abcdef"[writer >> shift & 15];
    }
}

static void put(enum stream stream, char byte) {
    if (piece_bytes > 0 && (stream != current || piece_bytes >= LONGEST_PIECE)) {
        tag(current);
        OCUBE_CONSOLE = '\n';
        is_unfinished[current] = true;
        piece_bytes = 0;
    }
    if (piece_bytes == 0) {
        if (stream != OUTPUT || is_unfinished[stream]) tag(stream);
        is_unfinished[stream] = false;
        current = stream;
    }
    if (byte == ESCAPE) {
        OCUBE_CONSOLE = ESCAPE;
        piece_bytes++;
    }
    OCUBE_CONSOLE = byte;
    piece_bytes = byte == '\n' ? 0 : piece_bytes + 1;
}

void __ocube_warn(const char *before, const char *subject, const char *after) {
    const char *texts[] = {before, subject, after, "\n"};
    for (int index = 0; index < 4; index++) {
        for (const char *text = texts[index]; *text; text++) put(WARNING, *text);
    }
}

static int put_byte(char byte, FILE *file) {
    put(file == stderr ? ERROR : OUTPUT, byte);
    return (unsigned char)byte;
}

static FILE output = FDEV_SETUP_STREAM(put_byte, NULL, NULL, _FDEV_SETUP_WRITE);
static FILE error = FDEV_SETUP_STREAM(put_byte, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &output;
FILE *const stderr = &error;

REPLACEABLE ssize_t write(int descriptor, const void *bytes, size_t count) {
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) {
        errno = EBADF;
        return -1;
    }
    for (size_t index = 0; index < count; index++) {
        put(descriptor == STDERR_FILENO ? ERROR : OUTPUT, ((const char *)bytes)[index]);
    }
    return count;
}

REPLACEABLE int isatty(int descriptor) {
    (void)descriptor;
    return 0;
}
