/* Writing files into a folder, and never through a link. */
#pragma once

#include "client/common/text.h"

typedef enum Written
{
	WRITTEN,
	SAME_THERE,  /* a file with this content is already there */
	OTHER_THERE, /* something else is, and stays */
	NOT_WRITTEN, /* errno tells why */
} Written;

/* Makes the folder and those above it, and returns a descriptor of it; or dies. */
int make_folder(const char *directory);

/* The path is relative, and has no "..". The file appears whole or not at all. */
Written write_under(int root, char *path, Bytes content, bool overwrite);
