/*
 * The syntax of a STEP file (ISO 10303-21), with no knowledge of any schema. The file is a list of
 * numbered entities that refer to each other:
 *
 *		#7 = VECTOR('', #8, 2.5);
 *		#9 = (LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI., .METRE.));
 *
 * A simple entity is one record, with the attributes of its supertypes first. A complex one has a
 * record for each of its types.
 */
#pragma once

#include "base/base.h"

typedef enum ValueKind
{
	VALUE_UNSET,   /* $ */
	VALUE_DERIVED, /* an asterisk */
	VALUE_INTEGER,
	VALUE_REAL,
	VALUE_STRING,
	VALUE_ENUMERATION,
	VALUE_REFERENCE,
	VALUE_LIST,
	VALUE_RECORD, /* a list with the name of a type before it */
	VALUE_GARBLED /* such as 1.#QNAN, which does no harm until it is used */
} ValueKind;

typedef struct Entity Entity;

typedef struct Value
{
	ValueKind kind;
	uint32_t count;   /* of items; 0 unless it is a list or a record */
	const char *text; /* as written, but a string lacks its quotes; a record's type, in capitals */
	union
	{
		struct Value *items;
		Entity *entity; /* of a reference; NULL if the file lacks it */
	};
} Value;

struct Entity
{
	uint64_t id;
	Value *records;
	Entity **users; /* those that refer to this one, in the file's order, each once */
	uint32_t record_count, user_count;

	/* These are for the caller's walks, and start at zero. */
	uint32_t number, marks;
	Entity *owner;
	void *made;
};

typedef struct StepFile
{
	Entity *entities;
	size_t count;
} StepFile;

/* Fails if the file is truncated or its syntax is wrong. */
StepFile parse_step(Bytes text);
