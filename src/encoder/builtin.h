/* The encoders that are linked into the library. The scripts in extension/builtin made them. */
#pragma once

#include "base/bytes.h"

typedef struct BuiltinEncoder
{
	const char *name;
	const uint8_t *start, *end;
} BuiltinEncoder;

#define BUILTIN_ENCODERS 2

extern const BuiltinEncoder builtin_encoders[BUILTIN_ENCODERS];

/* These return NULL if there is none. */
const BuiltinEncoder *builtin_named(const char *name);
const BuiltinEncoder *builtin_with_id(uint64_t id);

/* Its shape_encoder value. */
Bytes builtin_bytes(const BuiltinEncoder *builtin);
