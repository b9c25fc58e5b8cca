/* ZIP archives in memory, through libzip. */
#pragma once

#include "base/base.h"

typedef struct Archive Archive;

/* All that is unpacked from a file that the user sent in so many bytes may take this many. */
uint64_t unpacked_allowance(size_t packed_size);
__attribute__((noreturn)) void fail_expansion(uint64_t allowance);

Archive *archive_open(Bytes file, size_t packed_size);
void archive_close(Archive *archive);

size_t archive_count(const Archive *archive);
const char *archive_path(const Archive *archive, size_t member);

/* The path as the archive spells it, or NULL. It may differ in case, and start with a slash. */
const char *archive_find(Archive *archive, const char *path);

/* These fail if there is no such member. One member is read at a time. */
Bytes archive_unpack(Archive *archive, const char *path);
void archive_start(Archive *archive, const char *path);

/* Fills the buffer with more of the member that was started, and returns how much: 0 at its end. */
size_t archive_read(void *source, uint8_t *buffer, size_t room);

/* What follows the last slash of either kind. */
const char *base_name(const char *path);
