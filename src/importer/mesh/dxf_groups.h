/* A DXF file, text or binary, as a series of groups: a code that says what a value is, and the
 * value. */
#pragma once

#include "base/base.h"

/* Start one with dxf_open(). It is at a group until `ended`. */
typedef struct Groups
{
	const uint8_t *at, *end;
	bool binary, short_codes, ended;
	int code;
	Bytes value; /* text, or the bytes of a binary number */
} Groups;

Groups dxf_open(Bytes file);
void dxf_next(Groups *groups);

/* The value at hand. Each is parsed only if it is asked for. */
double dxf_number(const Groups *groups);
int dxf_integer(const Groups *groups);
bool dxf_is(const Groups *groups, const char *word);
