#include "importer/mesh/fbx_records.h"

#include "formats/text/scanner.h"
#include "importer/common/scene.h"

#include <ctype.h>
#include <zlib.h>

#define FORMAT "FBX"
#define MAGIC "Kaydara FBX Binary"
#define BYTE_ORDER_AT 22
#define FIRST_WIDE_VERSION 7500 /* from which sizes take 8 bytes */

/* What is left to read. */
typedef struct Cursor
{
	const uint8_t *at, *end;
	FbxEncoding encoding;
} Cursor;

/* One value of a binary record. A lone number is an array of one. */
typedef struct Value
{
	char type; /* in lower case */
	size_t count;
	bool deflated;
	Bytes bytes;
} Value;

static __attribute__((noreturn)) void
fail_truncated(void)
{
	fail(BAD_DATA, FORMAT " file is truncated or damaged: a record reaches past its end");
}

static Bytes
take(Cursor *cursor, uint64_t size)
{
	if (size > (uint64_t) (cursor->end - cursor->at))
		fail_truncated();
	cursor->at += size;
	return (Bytes){cursor->at - size, size};
}

static uint64_t
take_unsigned(Cursor *cursor, size_t size)
{
	uint64_t bits = 0;

	memcpy(&bits, take(cursor, size).data, size);
	return cursor->encoding == FBX_BIG_ENDIAN ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

/*
 * A record is its end's offset in the file, its values' count and size, its name, and its children.
 */
static Record *
binary_records(Cursor cursor, const uint8_t *file, size_t width, int depth)
{
	Record *first = NULL, **last = &first;

	check_nesting(depth, FORMAT);
	while (cursor.at < cursor.end)
	{
		uint64_t end = take_unsigned(&cursor, width);

		if (end == 0)
			return first;
		(void) take(&cursor, width);

		uint64_t size = take_unsigned(&cursor, width);
		Record *record = *last = mem_zero(1, sizeof(Record));

		record->name = take(&cursor, take_unsigned(&cursor, 1));
		record->values = take(&cursor, size);
		record->encoding = cursor.encoding;

		Bytes children = take(&cursor, end - (uint64_t) (cursor.at - file));

		record->first_child = binary_records((Cursor){children.data, cursor.at, cursor.encoding},
											 file, width, depth + 1);
		last = &record->next;
	}
	return first;
}

/* Moves to the next brace or colon that is not in quotes or in a comment. False at the end. */
static bool
next_mark(Cursor *cursor)
{
	static const bool stops[256] = {['{'] = 1, ['}'] = 1, [':'] = 1, ['"'] = 1, [';'] = 1};

	for (; cursor->at < cursor->end; cursor->at++)
	{
		uint8_t c = *cursor->at;

		if (!stops[c])
			continue;
		if (c != '"' && c != ';')
			return true;
		do
			cursor->at++;
		while (cursor->at < cursor->end &&
			   (c == '"' ? *cursor->at != '"' : *cursor->at != '\n' && *cursor->at != '\r'));
		if (cursor->at == cursor->end)
			break;
	}
	return false;
}

/*
 * "Name: values { children }". Values run up to the next name or brace, over any number of lines.
 */
static Record *
text_records(Cursor *cursor, int depth)
{
	Record *first = NULL, **last = &first, *open = NULL;

	check_nesting(depth, FORMAT);
	for (const uint8_t *start = cursor->at;; start = cursor->at)
	{
		uint8_t mark = next_mark(cursor) ? *cursor->at : '\0';
		const uint8_t *stop = cursor->at, *name = stop;

		while (mark == ':' && name > start && (isalnum(name[-1]) || name[-1] == '_'))
			name--;
		if (open)
			open->values = (Bytes){start, (size_t) (name - start)};
		if (mark == '\0' && depth > 0)
			fail_truncated();
		if (mark == '\0')
			return first;
		cursor->at++;
		if (mark == '}' && depth > 0)
			return first;
		if (mark == ':')
		{
			open = *last = mem_copy(&(Record){{name, (size_t) (stop - name)}}, 1, sizeof(Record));
			last = &open->next;
			continue;
		}
		if (mark == '}' || !open)
			fail(BAD_DATA, "invalid " FORMAT " file: it has a stray \"%c\"", mark);
		open->first_child = text_records(cursor, depth + 1);
		open = NULL;
	}
}

const Record *
fbx_records(Bytes file)
{
	Record *root = mem_zero(1, sizeof(Record));
	Cursor cursor = {file.data, file.data + file.size};

	if (file.size < strlen(MAGIC) || memcmp(file.data, MAGIC, strlen(MAGIC)) != 0)
	{
		root->first_child = text_records(&cursor, 0);
		return root;
	}
	(void) take(&cursor, BYTE_ORDER_AT);
	cursor.encoding = take_unsigned(&cursor, 1) ? FBX_BIG_ENDIAN : FBX_LITTLE_ENDIAN;

	size_t width = take_unsigned(&cursor, 4) >= FIRST_WIDE_VERSION ? 8 : 4;

	root->first_child = binary_records(cursor, file.data, width, 0);
	return root;
}

bool
record_is(const Record *record, const char *name)
{
	return record->name.size == strlen(name) && memcmp(record->name.data, name, strlen(name)) == 0;
}

const Record *
record_child(const Record *parent, const char *name)
{
	EACH_RECORD(child, parent)
	if (record_is(child, name))
		return child;
	return NULL;
}

static Cursor
values_of(const Record *record)
{
	return (Cursor){record->values.data, record->values.data + record->values.size,
					record->encoding};
}

/* Of a number, or 0 for the types of strings. */
static size_t
type_size(char type)
{
	switch (type)
	{
		case 'b':
		case 'c':
		case 'z':
			return 1;
		case 'y':
			return 2;
		case 'i':
		case 'f':
			return 4;
		case 'l':
		case 'd':
			return 8;
		case 's':
		case 'r':
			return 0;
		default:
			fail(BAD_DATA, FORMAT " file is damaged: a value has an unknown type");
	}
}

/* A type in upper case is one value, and in lower case an array. */
static Value
take_binary(Cursor *cursor)
{
	uint8_t code = take(cursor, 1).data[0];
	Value value = {(char) tolower(code), 1};
	size_t size = type_size(value.type);

	if (islower(code))
	{
		value.count = take_unsigned(cursor, 4);
		value.deflated = take_unsigned(cursor, 4) != 0;
	}
	value.bytes = take(cursor, islower(code) || size == 0 ? take_unsigned(cursor, 4) : size);
	return value;
}

/* A word or a string. False if there is none. */
static bool
take_text(Cursor *cursor, Bytes *text)
{
	bool in_comment = false;

	for (; cursor->at < cursor->end; cursor->at++)
	{
		in_comment =
			(in_comment || *cursor->at == ';') && *cursor->at != '\n' && *cursor->at != '\r';
		if (!in_comment && *cursor->at > ' ' && *cursor->at != ',')
			break;
	}
	if (cursor->at == cursor->end)
		return false;

	bool quoted = *cursor->at == '"';
	const uint8_t *start = cursor->at += quoted;

	while (cursor->at < cursor->end &&
		   (quoted ? *cursor->at != '"'
				   : *cursor->at > ' ' && *cursor->at != ',' && *cursor->at != ';'))
		cursor->at++;
	*text = (Bytes){start, (size_t) (cursor->at - start)};
	cursor->at += quoted && cursor->at < cursor->end;
	return true;
}

static Cursor
values_from(const Record *record, size_t first)
{
	Cursor cursor = values_of(record);
	Bytes text;

	for (size_t i = 0; i < first && cursor.at < cursor.end; i++)
		if (cursor.encoding == FBX_TEXT)
			(void) take_text(&cursor, &text);
		else
			(void) take_binary(&cursor);
	return cursor;
}

static int64_t
take_signed(Cursor *cursor, size_t size)
{
	uint64_t bits = take_unsigned(cursor, size);

	return size == 8   ? (int64_t) bits
		   : size == 4 ? (int32_t) bits
		   : size == 2 ? (int16_t) bits
					   : (uint8_t) bits;
}

char *
record_text(const Record *record, size_t n)
{
	Cursor cursor = values_from(record, n);
	Bytes text;

	if (cursor.encoding == FBX_TEXT)
		return take_text(&cursor, &text) ? text_printf("%.*s", (int) text.size, text.data) : NULL;
	if (cursor.at == cursor.end)
		return NULL;

	Value value = take_binary(&cursor);
	const uint8_t *start = value.bytes.data, *end = start + value.bytes.size;
	const uint8_t *split = memmem(start, value.bytes.size, "\0\1", 2);

	if (type_size(value.type) > 0)
		return text_printf("%lld", (long long) take_signed(&(Cursor){start, end, cursor.encoding},
														   type_size(value.type)));
	return split ? text_printf("%.*s::%.*s", (int) (end - split - 2), split + 2,
							   (int) (split - start), start)
				 : text_printf("%.*s", (int) value.bytes.size, start);
}

bool
record_text_is(const Record *record, size_t n, const char *text)
{
	char *found = record_text(record, n);
	bool same = found && strcmp(found, text) == 0;

	mem_free(found);
	return same;
}

typedef struct Numbers
{
	double *items;
	size_t count, capacity, limit;
} Numbers;

static double *
more_numbers(Numbers *numbers, size_t more)
{
	if (more > numbers->limit - numbers->count)
		fail(PAST_LIMIT, FORMAT " file has more numbers than the limit for a file of its size");
	numbers->items =
		mem_grow(numbers->items, &numbers->capacity, numbers->count + more, sizeof(double));
	numbers->count += more;
	return numbers->items + numbers->count - more;
}

static double
take_number(Cursor *cursor, char type)
{
	union
	{
		uint64_t bits;
		float single;
		double real;
	} number;

	if (type != 'f' && type != 'd')
		return (double) take_signed(cursor, type_size(type));
	number.bits = take_unsigned(cursor, type_size(type));
	return type == 'f' ? number.single : number.real;
}

static void
add_binary(Numbers *numbers, Value value, FbxEncoding encoding)
{
	uLongf size = value.count * type_size(value.type);

	if (type_size(value.type) == 0)
		fail(BAD_DATA, "invalid " FORMAT " file: a string stands in place of a number");

	ScratchMark mark = scratch_mark();
	double *out = more_numbers(numbers, value.count);

	if (value.deflated && value.count > 0)
	{
		uint8_t *plain = scratch_alloc(size, 1);

		if (uncompress(plain, &size, value.bytes.data, value.bytes.size) != Z_OK)
			fail(BAD_DATA, FORMAT " file is damaged: an array cannot be decompressed");
		value.bytes = (Bytes){plain, size};
	}

	Cursor cursor = {value.bytes.data, value.bytes.data + value.bytes.size, encoding};

	for (size_t i = 0; i < value.count; i++)
		out[i] = take_number(&cursor, value.type);
	scratch_release(mark);
}

double *
record_numbers(const Record *record, size_t first, size_t limit, size_t *count)
{
	/* Text of version 7 has "*3 { a: 1,2,3 }". */
	const Record *array = record_child(record, "a");
	Cursor cursor = values_from(array ? array : record, first);
	Numbers numbers = {.limit = limit};
	Bytes word;

	while (cursor.encoding != FBX_TEXT && cursor.at < cursor.end)
		add_binary(&numbers, take_binary(&cursor), cursor.encoding);
	while (take_text(&cursor, &word) && (word.size == 0 || word.data[0] != '*'))
	{
		Scanner scanner = scanner_open(word, FORMAT);

		scanner.start = NULL;
		*more_numbers(&numbers, 1) = scan_number(&scanner);
	}
	*count = numbers.count;
	return numbers.items;
}
