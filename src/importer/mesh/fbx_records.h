/* An FBX file, text or binary in either byte order, as a tree of named records of values. */
#pragma once

#include "base/base.h"

typedef enum FbxEncoding
{
	FBX_TEXT,
	FBX_LITTLE_ENDIAN,
	FBX_BIG_ENDIAN,
} FbxEncoding;

typedef struct Record
{
	Bytes name;
	Bytes values; /* as the file has them: most are never looked at */
	FbxEncoding encoding;
	struct Record *first_child, *next;
} Record;

#define EACH_RECORD(child, parent)                                                                 \
	for (const Record *child = (parent) ? (parent)->first_child : NULL; child; child = child->next)

/* The record that holds those of the file. */
const Record *fbx_records(Bytes file);

bool record_is(const Record *record, const char *name);

/* The first child of this name, or NULL. The parent may be NULL too. */
const Record *record_child(const Record *parent, const char *name);

/*
 * Value n as text from mem_alloc(), or NULL if there are fewer. An object's name is "Class::name"
 * in any encoding.
 */
char *record_text(const Record *record, size_t n);
bool record_text_is(const Record *record, size_t n, const char *text);

/* The numbers from value `first` on, with arrays unpacked. Fails if there are more than `limit`. */
double *record_numbers(const Record *record, size_t first, size_t limit, size_t *count);
