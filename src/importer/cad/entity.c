#include "importer/cad/entity.h"

#include "importer/common/step_string.h"

#include <stdlib.h>

void
invalid_entity(const Entity *entity, const char *fault)
{
	fail(BAD_DATA, "invalid STEP file: entity #%llu (%.60s) %s", (unsigned long long) entity->id,
		 type_of(entity), fault);
}

void
unsupported_entity(const Entity *entity)
{
	fail_hint(UNSUPPORTED, "Export the file again, with its solids as boundary representations.",
			  "STEP entity #%llu (%.60s) is a kind of geometry that cannot be read",
			  (unsigned long long) entity->id, type_of(entity));
}

static const Value *
record_of(const Entity *entity, const char *type)
{
	for (uint32_t i = 0; i < entity->record_count; i++)
		if (entity->records[i].text[0] == type[0] && strcmp(entity->records[i].text, type) == 0)
			return &entity->records[i];
	return NULL;
}

bool
is_a(const Entity *entity, const char *type)
{
	return record_of(entity, type) != NULL;
}

bool
type_contains(const Entity *entity, const char *part)
{
	for (uint32_t i = 0; i < entity->record_count; i++)
		if (strstr(entity->records[i].text, part))
			return true;
	return false;
}

Entity *
next_user(const Entity *entity, Entity ***next, const char *type)
{
	while (*next < entity->users + entity->user_count)
	{
		Entity *user = *(*next)++;

		if (is_a(user, type))
			return user;
	}
	return NULL;
}

Entity *
first_user(const Entity *entity, const char *type)
{
	Entity **next = entity->users;

	return next_user(entity, &next, type);
}

const Value *
attribute(const Entity *entity, const char *type, int index)
{
	const Value *own = record_of(entity, type), *record = own ? own : entity->records;
	int64_t position = index < 0 ? (int64_t) record->count + index : index;

	if ((!own && entity->record_count > 1) || position < 0 || position >= record->count)
		invalid_entity(entity, text_printf("lacks an attribute of %s", type));
	return &record->items[position];
}

Entity *
entity_in(const Entity *owner, const Value *value)
{
	if (value->kind != VALUE_REFERENCE)
		invalid_entity(owner, "lacks a reference to another");
	if (!value->entity)
		invalid_entity(owner,
					   text_printf("refers to %.20s, which is not in the file", value->text));
	return value->entity;
}

double
number_in(const Entity *owner, const Value *value)
{
	if (value->kind == VALUE_RECORD && value->count == 1) /* such as LENGTH_MEASURE(25.4) */
		value = value->items;

	bool numeric = value->kind == VALUE_REAL || value->kind == VALUE_INTEGER;
	double number = numeric ? strtod(value->text, NULL) : NAN;

	if (!isfinite(number))
		invalid_entity(owner, text_printf("has \"%.20s\" in place of a number", value->text));
	return number;
}

Entity *
referent(const Entity *entity, const char *type, int index)
{
	return entity_in(entity, attribute(entity, type, index));
}

bool
refers_to(const Entity *entity, const char *type, int index, const Entity *target)
{
	const Value *value = attribute(entity, type, index);

	return value->kind == VALUE_REFERENCE && value->entity == target;
}

const char *
string_in(const Value *value)
{
	const char *written = value->kind == VALUE_STRING ? value->text : "";
	char *text = mem_alloc(strlen(written) + 1, 1);

	decode_step_string(written, text);
	return text;
}
