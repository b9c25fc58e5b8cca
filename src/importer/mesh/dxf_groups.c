#include "importer/mesh/dxf_groups.h"

#include "formats/text/scanner.h"

static const char sentinel[] = "AutoCAD Binary DXF\r\n\x1a";

typedef enum ValueType
{
	TEXT,
	CHUNK, /* a length, and so many bytes */
	REAL,
	INT8,
	INT16,
	INT32,
	INT64,
} ValueType;

/* From the DXF Reference's table of group codes. */
static ValueType
value_type(int code)
{
	static const struct
	{
		int first, last;
		ValueType type;
	} ranges[] = {{10, 59, REAL},     {60, 79, INT16},     {90, 99, INT32},    {110, 149, REAL},
				  {160, 169, INT64},  {170, 179, INT16},   {210, 239, REAL},   {270, 289, INT16},
				  {290, 299, INT8},   {310, 319, CHUNK},   {370, 389, INT16},  {400, 409, INT16},
				  {420, 429, INT32},  {440, 459, INT32},   {460, 469, REAL},   {1004, 1004, CHUNK},
				  {1010, 1059, REAL}, {1060, 1070, INT16}, {1071, 1071, INT32}};

	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		if (code >= ranges[i].first && code <= ranges[i].last)
			return ranges[i].type;
	return TEXT;
}

static Bytes
take(Groups *groups, size_t size)
{
	if (size > (size_t) (groups->end - groups->at))
		fail(BAD_DATA, "DXF file is truncated: it ends within a group");
	groups->at += size;
	return (Bytes){groups->at - size, size};
}

static void
next_binary(Groups *groups)
{
	static const size_t sizes[] = {[REAL] = 8, [INT8] = 1, [INT16] = 2, [INT32] = 4, [INT64] = 8};

	/* Before release 14 a code is one byte, unless that is 255. */
	groups->code = groups->short_codes ? take(groups, 1).data[0] : 255;
	if (groups->code == 255)
	{
		const uint8_t *bytes = take(groups, 2).data;

		groups->code = bytes[0] | bytes[1] << 8;
	}

	ValueType type = value_type(groups->code);

	if (type == TEXT)
	{
		groups->value =
			take(groups, strnlen((const char *) groups->at, (size_t) (groups->end - groups->at)));
		(void) take(groups, 1);
	}
	else
		groups->value = take(groups, type == CHUNK ? take(groups, 1).data[0] : sizes[type]);
}

/* Without the white space around it. */
static Bytes
take_line(Groups *groups)
{
	const uint8_t *start = groups->at, *stop = start, *end = groups->end;

	while (stop < end && *stop != '\n' && *stop != '\r')
		stop++;

	/* A text file that was converted twice has CR CR LF. */
	groups->at = stop + (end - stop > 2 && memcmp(stop, "\r\r\n", 3) == 0 ? 3
						 : end - stop > 1 && memcmp(stop, "\r\n", 2) == 0 ? 2
																		  : stop < end);
	while (start < stop && *start <= ' ')
		start++;
	while (stop > start && stop[-1] <= ' ')
		stop--;
	return (Bytes){start, (size_t) (stop - start)};
}

/* It stops at the line's end by itself, and is faster if it may look past that. */
static Scanner
scanner_of(const Groups *groups, Bytes line)
{
	Scanner scanner = scanner_open((Bytes){line.data, (size_t) (groups->end - line.data)}, "DXF");

	scanner.start = NULL;
	return scanner;
}

static void
next_text(Groups *groups)
{
	Bytes line = take_line(groups);

	while (line.size == 0 && groups->at < groups->end)
		line = take_line(groups);
	groups->ended = line.size == 0;
	if (groups->ended)
		return;

	Scanner scanner = scanner_of(groups, line);
	uint32_t code = scan_count(&scanner, "a group code");

	groups->code = (int) MIN(code, INT16_MAX);
	groups->value = take_line(groups);
}

void
dxf_next(Groups *groups)
{
	groups->ended = groups->at == groups->end;
	if (!groups->ended)
		(groups->binary ? next_binary : next_text)(groups);
}

Groups
dxf_open(Bytes file)
{
	Groups groups = {file.data, file.data + file.size};

	if (file.size > sizeof(sentinel) + 1 && memcmp(file.data, sentinel, sizeof(sentinel)) == 0)
	{
		groups.at += sizeof(sentinel);
		groups.binary = true;
		groups.short_codes = groups.at[1] != '\0';
	}
	dxf_next(&groups);
	return groups;
}

double
dxf_number(const Groups *groups)
{
	if (!groups->binary)
	{
		Scanner scanner = scanner_of(groups, groups->value);

		return scan_number(&scanner);
	}

	ValueType type = value_type(groups->code);
	union
	{
		double real;
		int16_t small;
		int32_t large;
	} value = {0};

	memcpy(&value, groups->value.data, MIN(groups->value.size, sizeof(value)));
	return type == REAL ? value.real : type == INT16 ? value.small : value.large;
}

int
dxf_integer(const Groups *groups)
{
	double number = dxf_number(groups);

	if (!(fabs(number) <= INT32_MAX))
		fail(BAD_DATA, "invalid DXF file: a group of code %d has no whole number", groups->code);
	return (int) number;
}

bool
dxf_is(const Groups *groups, const char *word)
{
	return word_is(groups->value, word);
}
