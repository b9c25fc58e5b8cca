/* Reads the attributes of a STEP file's entities, and trusts none of them. */
#pragma once

#include "importer/cad/part21.h"

/* The bits of an entity's `marks`. */
enum
{
	MUST_TRANSFER = 1 << 0,  /* without it, a body would have a hole */
	IS_FREE_EDGE = 1 << 1,   /* so far, it bounds an odd number of faces */
	IN_THIS_SHAPE = 1 << 2,  /* an item or a representation of the shape that is being read */
	IN_SOME_SHAPE = 1 << 3,  /* of any shape so far */
	IS_BEING_READ = 1 << 4,  /* a product or a representation, with its components */
	IS_PLACED = 1 << 5,      /* one that is within another */
	PLACED_IN_THIS = 1 << 6, /* a product that mapped items place in the one at hand */
	OWNER_IS_KNOWN = 1 << 7, /* a representation's */
};

/* The type of a simple entity, or the first of a complex one. */
static inline const char *
type_of(const Entity *entity)
{
	return entity->records[0].text;
}

/* Whether one of its records is of this very type. */
bool is_a(const Entity *entity, const char *type);

/* Whether one of its types has this in its name. */
bool type_contains(const Entity *entity, const char *part);

/*
 * Attribute `index` of those that `type` declares, counted from the end if it is negative. For a
 * simple entity, of all its attributes. Fails if there is none.
 */
const Value *attribute(const Entity *entity, const char *type, int index);

/* These fail, and name the owner of the value, if it is of another kind. */
Entity *entity_in(const Entity *owner, const Value *value);
double number_in(const Entity *owner, const Value *value);

/* The entity that an attribute refers to. */
Entity *referent(const Entity *entity, const char *type, int index);

/* Whether an attribute refers to this entity. */
bool refers_to(const Entity *entity, const char *type, int index, const Entity *target);

/* A string with its escapes decoded to UTF-8 and its ends trimmed. Any other value gives "". */
const char *string_in(const Value *value);

/* The rest of the sentence "entity #12 (TYPE) ...". */
__attribute__((noreturn)) void invalid_entity(const Entity *entity, const char *fault);

/* It is geometry of a kind that we do not read. */
__attribute__((noreturn)) void unsupported_entity(const Entity *entity);

/* The entities that refer to this one and are of a type. */
#define EACH_USER(user, entity, type)                                                              \
	for (Entity **user##_next = (entity)->users, *user;                                            \
		 (user = next_user(entity, &user##_next, type));)

Entity *next_user(const Entity *entity, Entity ***next, const char *type);

/* The first of them, or NULL. */
Entity *first_user(const Entity *entity, const char *type);
