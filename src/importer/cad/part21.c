#include "importer/cad/part21.h"

#include <ctype.h>

#define MAX_LIST_DEPTH 64 /* the schemas need four */
#define VALUES_PER_BLOCK 4096
#define NO_ID UINT64_MAX

#define DAMAGED_HINT "Copy or export the file again."

typedef struct Parser
{
	const char *start, *at, *end;
	char *words; /* where the next token is copied to */

	Value *open; /* the items of the lists that are being read */
	size_t open_count, open_capacity;
	Value *block; /* room for the items of finished lists */
	size_t block_room;

	StepFile file;
	size_t entity_capacity;
} Parser;

static __attribute__((noreturn)) void
expected(const Parser *parser, const char *what)
{
	size_t line = 1;

	if (parser->at >= parser->end)
		fail_hint(BAD_DATA, DAMAGED_HINT, "STEP file is truncated: it ends after %zu entities",
				  parser->file.count);
	for (const char *at = parser->start; at < parser->at; at++)
		line += *at == '\n';
	fail_hint(BAD_DATA, DAMAGED_HINT, "invalid STEP file: expected %s in line %zu", what, line);
}

static bool
starts_comment(const Parser *parser, const char *at)
{
	return at[0] == '/' && parser->end - at > 1 && at[1] == '*';
}

/* Moves past white space and comments, and returns the next character, or 0 at the end. */
static char
peek(Parser *parser)
{
	for (; parser->at < parser->end; parser->at++)
	{
		if (starts_comment(parser, parser->at))
		{
			const char *close = memmem(parser->at + 2, parser->end - parser->at - 2, "*/", 2);

			parser->at = close ? close + 1 : parser->end - 1;
		}
		else if ((uint8_t) *parser->at > ' ')
			return *parser->at;
	}
	return 0;
}

static bool
take(Parser *parser, char wanted)
{
	if (peek(parser) != wanted)
		return false;
	parser->at++;
	return true;
}

static void
require(Parser *parser, char wanted)
{
	if (!take(parser, wanted))
		expected(parser, text_printf("\"%c\"", wanted));
}

/* A line may break anywhere, even within a token. */
static bool
is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

/* Anything but a string or punctuation, in capitals. */
static const char *
take_word(Parser *parser)
{
	static const bool ends_word[256] = {
		[0] = true,   ['\t'] = true, [' '] = true, ['('] = true, [')'] = true,
		[','] = true, [';'] = true,  ['='] = true, ['/'] = true, ['\''] = true};
	char *word = parser->words, *to = word;

	(void) peek(parser);

	const char *at = parser->at, *end = parser->end;

	for (; at < end && !ends_word[(uint8_t) *at]; at++)
		if (!is_line_end(*at))
			*to++ = *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at;
	if (to == word)
		return "";
	*to = '\0';
	parser->at = at;
	parser->words = to + 1;
	return word;
}

/* A quote within a string should be doubled. Some writers forget, so a lone one need not end it. */
static const char *
take_string(Parser *parser)
{
	char *string = parser->words, *to = string;

	for (;;)
	{
		if (parser->at >= parser->end)
			expected(parser, "a quote");

		char c = *parser->at++;

		if (c == '\'' && parser->at < parser->end && *parser->at == '\'')
			parser->at++;
		else if (c == '\'')
		{
			const char *after = parser->at;
			char next = peek(parser);

			if (next == ',' || next == ')')
				break;
			parser->at = next ? after : parser->end;
		}
		if (!is_line_end(c))
			*to++ = c;
	}
	*to = '\0';
	parser->words = to + 1;
	return string;
}

static const char *
after_digits(const char *at)
{
	while (*at >= '0' && *at <= '9')
		at++;
	return at;
}

static ValueKind
kind_of_number(const char *word)
{
	const char *first = word + (*word == '-' || *word == '+'), *at = after_digits(first);
	bool has_digits = at > first;

	if (has_digits && !*at)
		return VALUE_INTEGER;
	if (*at == '.')
	{
		first = at + 1;
		at = after_digits(first);
		has_digits |= at > first;
	}
	if (*at == 'E')
		at = after_digits(at + 1 + (at[1] == '-' || at[1] == '+'));
	return has_digits && !*at ? VALUE_REAL : VALUE_GARBLED;
}

static ValueKind
kind_of_word(const char *word)
{
	if (word[0] == '#')
		return VALUE_REFERENCE;
	if (word[0] == '\0' || word[0] == '$')
		return VALUE_UNSET;
	if (word[0] == '*')
		return VALUE_DERIVED;
	if (word[0] == '.' && isupper((uint8_t) word[1]))
		return VALUE_ENUMERATION;
	return kind_of_number(word);
}

static void
push(Parser *parser, Value value)
{
	if (parser->open_count == parser->open_capacity)
		parser->open =
			mem_grow(parser->open, &parser->open_capacity, parser->open_count + 1, sizeof(Value));
	parser->open[parser->open_count++] = value;
}

/* Makes a list of the values that were pushed since there were `first`. */
static Value
pop_list(Parser *parser, size_t first, const char *type)
{
	size_t count = parser->open_count - first;

	if (count > parser->block_room)
	{
		parser->block_room = MAX(count, VALUES_PER_BLOCK);
		parser->block = mem_alloc(parser->block_room, sizeof(Value));
	}

	Value list = {*type ? VALUE_RECORD : VALUE_LIST, (uint32_t) count, type, {parser->block}};

	if (count > 0)
	{
		memcpy(list.items, parser->open + first, count * sizeof(Value));
		parser->block += count;
		parser->block_room -= count;
	}
	parser->open_count = first;
	return list;
}

static Value
take_value(Parser *parser, int depth)
{
	if (take(parser, '\''))
		return (Value){VALUE_STRING, .text = take_string(parser)};

	const char *word = take_word(parser);
	size_t first = parser->open_count;

	if (!take(parser, '('))
		return (Value){kind_of_word(word), .text = word};
	if (depth >= MAX_LIST_DEPTH)
		fail(PAST_LIMIT, "STEP file has lists nested deeper than the limit of %d levels",
			 MAX_LIST_DEPTH);
	if (peek(parser) != ')')
		do
			push(parser, take_value(parser, depth + 1));
		while (take(parser, ','));
	require(parser, ')');
	return pop_list(parser, first, word);
}

/* The number in a word such as "#12". */
static uint64_t
id_in(const char *word)
{
	uint64_t id = 0;

	for (word++; *word >= '0' && *word <= '9'; word++)
		id = 10 * id + (uint64_t) (*word - '0');
	return *word ? NO_ID : id;
}

static void
take_entity(Parser *parser)
{
	uint64_t id = id_in(take_word(parser));

	if (id == NO_ID)
		expected(parser, "an entity's number");
	require(parser, '=');

	bool complex = take(parser, '(');

	do
	{
		Value record = take_value(parser, 0);

		if (record.kind != VALUE_RECORD)
		{
			(void) peek(parser);
			expected(parser, "a type and its attributes");
		}
		push(parser, record);
	} while (complex && !take(parser, ')'));
	require(parser, ';');

	Value records = pop_list(parser, 0, "");
	StepFile *file = &parser->file;

	file->entities =
		mem_grow(file->entities, &parser->entity_capacity, file->count + 1, sizeof(Entity));
	file->entities[file->count++] = (Entity){id, records.items, .record_count = records.count};
}

/* Nothing in the header or the anchors bears on the shape, and writers take liberties there. */
static void
skip_section(Parser *parser)
{
	do
	{
		const char *end = memmem(parser->at, parser->end - parser->at, "ENDSEC", 6);

		parser->at = end ? end + 6 : parser->end;
		if (!end)
			expected(parser, "ENDSEC");
	} while (!take(parser, ';'));
}

static void
take_sections(Parser *parser)
{
	skip_section(parser);

	/* After the entities comes the last line, or more of them. */
	while (parser->file.count == 0 ? peek(parser) != 'E' : peek(parser) == 'D')
	{
		const char *name = take_value(parser, 0).text;

		if (strcmp(name, "ANCHOR") == 0 || strcmp(name, "REFERENCE") == 0)
		{
			skip_section(parser);
			continue;
		}
		if (strcmp(name, "DATA") != 0)
			expected(parser, "DATA");
		require(parser, ';');
		while (peek(parser) == '#')
			take_entity(parser);
		if (strcmp(take_word(parser), "ENDSEC") != 0)
			expected(parser, "an entity");
		(void) take(parser, ';');
	}
}

/* Entities by their ids, with open addressing. */
typedef struct Index
{
	Entity **slots;
	int bits;
} Index;

static Entity **
slot_of(const Index *index, uint64_t id)
{
	size_t mask = ((size_t) 1 << index->bits) - 1;
	size_t slot = id * 0x9e3779b97f4a7c15 >> (64 - index->bits);

	while (index->slots[slot] && index->slots[slot]->id != id)
		slot = (slot + 1) & mask;
	return &index->slots[slot];
}

static size_t
resolve(const Index *index, Value *values, uint32_t count)
{
	size_t references = 0;

	for (Value *value = values; value < values + count; value++)
		if (value->kind == VALUE_REFERENCE && (value->entity = *slot_of(index, id_in(value->text))))
		{
			value->entity->user_count++;
			references++;
		}
		else if (value->count > 0)
			references += resolve(index, value->items, value->count);
	return references;
}

static void
enlist(Entity *user, const Value *values, uint32_t count)
{
	for (const Value *value = values; value < values + count; value++)
		if (value->kind == VALUE_REFERENCE && value->entity)
		{
			Entity *used = value->entity;

			if (used->user_count == 0 || used->users[used->user_count - 1] != user)
				used->users[used->user_count++] = user;
		}
		else if (value->count > 0)
			enlist(user, value->items, value->count);
}

static void
link_entities(const StepFile *file)
{
	Entity *first = file->entities, *end = first + file->count;
	Index index = {.bits = 65 - __builtin_clzll(file->count)};
	size_t references = 0;

	index.slots = mem_zero((size_t) 1 << index.bits, sizeof(Entity *));
	for (Entity *entity = first; entity < end; entity++)
	{
		Entity **slot = slot_of(&index, entity->id);

		if (*slot)
			fail_hint(BAD_DATA, DAMAGED_HINT,
					  "invalid STEP file: two entities have the number #%llu",
					  (unsigned long long) entity->id);
		*slot = entity;
	}
	for (Entity *entity = first; entity < end; entity++)
		references += resolve(&index, entity->records, entity->record_count);
	mem_free(index.slots);

	Entity **users = mem_alloc(references, sizeof(Entity *));

	for (Entity *entity = first; entity < end; entity++)
	{
		entity->users = users;
		users += entity->user_count;
		entity->user_count = 0;
	}
	for (Entity *entity = first; entity < end; entity++)
		enlist(entity, entity->records, entity->record_count);
}

StepFile
parse_step(Bytes text)
{
	const char *start = (const char *) text.data;

	/* Each token's terminator takes the place of the character that ended it. */
	Parser parser = {start, start, start + text.size, mem_alloc(text.size + 1, 1)};

	take_sections(&parser);
	mem_free(parser.open);
	if (parser.file.count == 0)
		fail(BAD_DATA, "STEP file has no entities");
	link_entities(&parser.file);
	return parser.file;
}
