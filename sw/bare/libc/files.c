/* The files that were loaded with the program. They can be read, and are known by their last names. */
#include "node.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/lock.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DESCRIPTORS = 32 };

static struct opened {
    const struct file *file;
    uint32_t place;
} opened[DESCRIPTORS];

static int refuse(int cause) {
    errno = cause;
    return -1;
}

static const struct file *find(const char *name) {
    for (uint32_t index = 0; index < __ocube_boot.file_count; index++) {
        if (!strcmp(__ocube_boot.files[index].name, name)) return &__ocube_boot.files[index];
    }
    return NULL;
}

static const struct file *find_path(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return *name ? find(name) : NULL;
}

static struct opened *look_up(int descriptor) {
    if (descriptor == STDIN_FILENO && !opened[descriptor].file) {
        static const struct file empty = {"", "", 0};
        const struct file *input = find("");
        if (!input) __ocube_warn("the program read its standard input, which is empty", "", "; give one with `--stdin`");
        opened[descriptor].file = input ? input : &empty;
    }
    return (unsigned)descriptor < DESCRIPTORS && opened[descriptor].file ? &opened[descriptor] : NULL;
}

REPLACEABLE int open(const char *path, int flags, ...) {
    if ((flags & O_ACCMODE) != O_RDONLY) {
        __ocube_warn("the program could not write `", path, "`, since a node can only read files; print the text instead");
        return refuse(EROFS);
    }
    const struct file *file = find_path(path);
    if (!file) {
        __ocube_warn("the program could not open `", path, "`, which was not loaded; name it with `--file` or `traffic.files`");
        return refuse(ENOENT);
    }
    int descriptor = STDERR_FILENO + 1;
    __LIBC_LOCK();
    while (descriptor < DESCRIPTORS && opened[descriptor].file) descriptor++;
    if (descriptor < DESCRIPTORS) opened[descriptor] = (struct opened){file, 0};
    __LIBC_UNLOCK();
    return descriptor < DESCRIPTORS ? descriptor : refuse(EMFILE);
}

REPLACEABLE int close(int descriptor) {
    if ((unsigned)descriptor <= STDERR_FILENO) return 0;
    struct opened *it = look_up(descriptor);
    if (!it) return refuse(EBADF);
    it->file = NULL;
    return 0;
}

REPLACEABLE ssize_t read(int descriptor, void *bytes, size_t count) {
    struct opened *it = look_up(descriptor);
    if (!it) return refuse(EBADF);
    size_t left = it->place < it->file->length ? it->file->length - it->place : 0;
    if (count > left) count = left;
    memcpy(bytes, it->file->bytes + it->place, count);
    it->place += count;
    return count;
}

REPLACEABLE off_t lseek(int descriptor, off_t offset, int origin) {
    struct opened *it = look_up(descriptor);
    if (!it) return refuse(EBADF);
    offset += origin == SEEK_END ? it->file->length : origin == SEEK_CUR ? it->place : 0;
    if (offset < 0) return refuse(EINVAL);
    return it->place = offset;
}

static int describe(const struct file *file, struct stat *status) {
    *status = (struct stat){.st_mode = S_IFREG | 0444, .st_nlink = 1, .st_size = file->length};
    return 0;
}

REPLACEABLE int fstat(int descriptor, struct stat *status) {
    struct opened *it = look_up(descriptor);
    return it ? describe(it->file, status) : refuse(EBADF);
}

REPLACEABLE int stat(const char *restrict path, struct stat *restrict status) {
    const struct file *file = find_path(path);
    return file ? describe(file, status) : refuse(ENOENT);
}

REPLACEABLE int access(const char *path, int mode) {
    return !find_path(path) ? refuse(ENOENT) : mode & (W_OK | X_OK) ? refuse(EACCES) : 0;
}

REPLACEABLE int unlink(const char *path) { return refuse(find_path(path) ? EROFS : ENOENT); }

static int get_byte(FILE *file) {
    (void)file;
    unsigned char byte;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : _FDEV_EOF;
}

static FILE input = FDEV_SETUP_STREAM(NULL, get_byte, NULL, _FDEV_SETUP_READ);
FILE *const stdin = &input;
