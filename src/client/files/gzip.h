/* gzip files, through zlib. */
#pragma once

#include "client/common/text.h"

/*
 * Replaces the content by what it unpacks to, within the limit for `packed_size` bytes on disk.
 * Returns NULL, or an error from malloc().
 */
char *gunzip(Blob *content, uint64_t packed_size);
