#include "importer/cad/entity.h"

#include <ctype.h>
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
		if (strcmp(entity->records[i].text, type) == 0)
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

const Value *
attribute(const Entity *entity, const char *type, int index)
{
	const Value *record = entity->record_count == 1 ? entity->records : record_of(entity, type);
	int64_t position = record && index < 0 ? (int64_t) record->count + index : index;

	if (!record || position < 0 || position >= record->count)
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

static char *
put_utf8(char *to, uint32_t code)
{
	if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		code = 0xfffd;

	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*to++ = (char) (more ? 0xff80 >> more | code >> 6 * more : code);
	while (more-- > 0)
		*to++ = (char) (0x80 | (code >> 6 * more & 0x3f));
	return to;
}

static bool
skip(const char **at, const char *prefix)
{
	bool found = strncmp(*at, prefix, strlen(prefix)) == 0;

	*at += found ? strlen(prefix) : 0;
	return found;
}

static bool
take_hex(const char **at, int digits, uint32_t *code)
{
	char copy[9] = "";

	for (int i = 0; i < digits; i++)
		if (!isxdigit((uint8_t) (copy[i] = (*at)[i])))
			return false;
	*code = (uint32_t) strtoul(copy, NULL, 16);
	*at += digits;
	return true;
}

/* Characters of four or eight hexadecimal digits. The shorter may be pairs of UTF-16. */
static char *
decode_run(const char **at, int digits, char *to)
{
	for (uint32_t code, low; take_hex(at, digits, &code);)
	{
		if (code >= 0xd800 && code < 0xdc00 && take_hex(at, digits, &low))
			code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
		to = put_utf8(to, code);
	}
	(void) skip(at, "\\X0\\");
	return to;
}

const char *
string_in(const Value *value)
{
	const char *at = value->kind == VALUE_STRING ? value->text + strspn(value->text, " ") : "";
	char *text = mem_alloc(strlen(at) + 1, 1), *to = text;

	while (*at)
	{
		const char *next = at;
		uint32_t code;

		if (skip(&next, "\\X2\\") || skip(&next, "\\X4\\"))
			to = decode_run(&next, at[2] == '2' ? 4 : 8, to);
		else if (skip(&next, "\\X\\") && take_hex(&next, 2, &code))
			to = put_utf8(to, code);
		else if (next == at && skip(&next, "\\S\\") && *next)
			to = put_utf8(to, (uint8_t) *next++ | 0x80); /* the upper half of Latin-1 */
		else
		{
			next = at + (at[0] == '\\' && at[1] == '\\' ? 2 : 1);
			*to++ = *at;
		}
		at = next;
	}
	while (to > text && to[-1] == ' ')
		to--;
	*to = '\0';
	return text;
}
