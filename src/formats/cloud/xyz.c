#include "formats/cloud/xyz.h"

#include <ctype.h>

#include "formats/text/scanner.h"

#define MAX_TITLE_LINES 1000
#define MAX_COLUMNS 256
#define AXES 6 /* the point's and the normal's */

typedef struct Fields
{
	uint8_t delimiter; /* a space stands for any run of spaces and tabs */
	int count;
	Bytes items[MAX_COLUMNS];
} Fields;

static bool
is_blank(uint8_t c)
{
	return c == ' ' || c == '\t';
}

static Bytes
trimmed(const uint8_t *start, const uint8_t *end)
{
	while (start < end && (is_blank(*start) || *start == '"'))
		start++;
	while (end > start && (is_blank(end[-1]) || end[-1] == '"'))
		end--;
	return (Bytes){start, (size_t) (end - start)};
}

/* Empty fields at the end of the line do not count. */
static void
split_line(Bytes line, Fields *fields)
{
	const uint8_t *at = line.data, *end = at + line.size;
	uint8_t delimiter = fields->delimiter;
	int seen = 0;

	for (fields->count = 0; at < end; at += at < end)
	{
		const uint8_t *start = at;

		for (bool quoted = false;
			 at < end && (quoted || (delimiter == ' ' ? !is_blank(*at) : *at != delimiter)); at++)
			quoted ^= *at == '"';
		if (delimiter == ' ' && at == start)
			continue;
		if (seen == MAX_COLUMNS)
			return;
		fields->items[seen++] = trimmed(start, at);
		if (fields->items[seen - 1].size > 0)
			fields->count = seen;
	}
}

static bool
looks_numeric(Bytes field)
{
	size_t at = field.size > 0 && (*field.data == '-' || *field.data == '+');
	Bytes rest = {field.data + at, field.size - at};

	return rest.size > 0 && (isdigit(*rest.data) || *rest.data == '.' || word_is(rest, "nan") ||
							 word_is(rest, "inf"));
}

/*
 * A comma is the delimiter only if nothing else parts the line into three, since it may be a
 * decimal comma; or if a space follows it.
 */
static void
split_by_any(Bytes line, Fields *fields)
{
	for (const char *delimiter = memmem(line.data, line.size, ", ", 2) ? ";\t, " : ";\t ,|";
		 *delimiter; delimiter++)
	{
		fields->delimiter = (uint8_t) *delimiter;
		split_line(line, fields);
		if (fields->count >= 3)
			return;
	}
}

static Bytes
take_line(Scanner *scanner)
{
	const uint8_t *start = scanner->at;

	scan_skip_line(scanner);

	Bytes line = {start, (size_t) (scanner->at - start)};

	scanner->at += scanner->at < scanner->end;
	return line;
}

static Bytes
before_comment(Bytes line)
{
	const uint8_t *comment = memchr(line.data, '#', line.size);

	return comment ? (Bytes){line.data, (size_t) (comment - line.data)} : line;
}

/* "X", "//X", "x (mm)" and "normal_x" name axes. Returns -1 for any other. */
static int
axis_named(Bytes field)
{
	static const char *const names[][2] = {{"x", "x"},         {"y", "y"},
										   {"z", "z"},         {"nx", "normal_x"},
										   {"ny", "normal_y"}, {"nz", "normal_z"}};
	const uint8_t *start = field.data, *end = start + field.size, *at;

	while (start < end && !isalnum(*start))
		start++;
	for (at = start; at < end && (isalnum(*at) || *at == '_');)
		at++;
	for (int axis = 0; axis < AXES; axis++)
		for (int way = 0; way < 2; way++)
			if (word_is((Bytes){start, (size_t) (at - start)}, names[axis][way]))
				return axis;
	return -1;
}

typedef struct Layout
{
	int columns[AXES]; /* -1 for none */
	int width;
	size_t promised; /* by a count in a line of its own, as in PTS; or 0 */
} Layout;

/* Takes the line for a header if it names x, y and z. */
static void
read_names(Bytes line, Layout *layout)
{
	Layout named = {{-1, -1, -1, -1, -1, -1}, .promised = layout->promised};
	Fields fields;

	while (line.size > 0 && (*line.data == '#' || *line.data == '/'))
		line = (Bytes){line.data + 1, line.size - 1};
	split_by_any(line, &fields);
	for (int column = fields.count - 1; column >= 0; column--)
		if (axis_named(fields.items[column]) >= 0)
			named.columns[axis_named(fields.items[column])] = column;
	named.width = fields.count;
	if (MIN(MIN(named.columns[0], named.columns[1]), named.columns[2]) >= 0)
		*layout = named;
}

static bool
starts_rows(const Fields *fields, const Layout *layout)
{
	const int *columns = layout->width == fields->count ? layout->columns : (const int[]){0, 1, 2};
	int numbers = 0;

	for (int axis = 0; axis < 3 && fields->count >= 3; axis++)
		numbers += looks_numeric(fields->items[columns[axis]]);

	/* With one field wrong it is a damaged row, which must not pass for a title. */
	return numbers >= 2;
}

/* Leaves the scanner at the first row, and the fields as those of that row. */
static Layout
read_titles(Scanner *scanner, Fields *fields)
{
	Layout layout = {0};

	for (int lines = 0; lines < MAX_TITLE_LINES && scanner->at < scanner->end;)
	{
		Scanner before = *scanner;
		Bytes line = take_line(scanner);
		Scanner alone = scanner_open(trimmed(line.data, line.data + line.size), "XYZ");
		uint32_t count;

		lines += line.size > 0;
		scan_pause_if_due(scanner);
		split_by_any(before_comment(line), fields);
		if (starts_rows(fields, &layout))
		{
			*scanner = before;
			return layout;
		}
		if (scan_digits(&alone, &count) && alone.at == alone.end)
			layout.promised = count;
		else if (line.size > 0)
			layout.promised = 0;
		read_names(line, &layout);
	}
	fail(BAD_DATA, "file is not a point cloud: it has no rows of x, y and z");
}

static double
field_number(const Scanner *file, Bytes field)
{
	Scanner scanner = *file;

	/* A spreadsheet leaves the cell of a missing point empty. */
	if (field.size == 0)
		return NAN;
	scanner.at = field.data;
	scanner.end = scanner.pause = field.data + field.size;

	double value = scan_number(&scanner);

	if (scan_more(&scanner))
		scanner_expected(&scanner, "the end of a number");
	return value;
}

static size_t
count_lines(Scanner scanner)
{
	size_t lines = 0;

	for (; scanner.at < scanner.end; scan_pause_if_due(&scanner))
		lines += take_line(&scanner).size > 0;
	return lines;
}

PointRows
xyz_read(Bytes text, bool *guessed)
{
	Scanner scanner = scanner_open(text, "XYZ");
	Fields fields;

	scanner_trim(&scanner);

	Layout layout = read_titles(&scanner, &fields);

	*guessed = layout.width != fields.count;
	if (*guessed)
		layout =
			(Layout){{0, 1, 2, 3, 4, fields.count >= 6 ? 5 : -1}, fields.count, layout.promised};

	bool has_normals = MIN(MIN(layout.columns[3], layout.columns[4]), layout.columns[5]) >= 0;
	size_t room = MIN(count_lines(scanner), MAX_POINTS + 1);
	PointRows rows = {0, 0, scratch_alloc(room, sizeof(double[3])),
					  has_normals ? scratch_alloc(room, sizeof(double[3])) : NULL};

	for (; scanner.at < scanner.end; scan_pause_if_due(&scanner))
	{
		Scanner row = scanner;

		split_line(before_comment(take_line(&scanner)), &fields);
		if (fields.count == 0)
			continue;
		if (fields.count != layout.width)
			scanner_expected(&row,
							 text_printf("a row of %d columns, like the first,", layout.width));
		cloud_check_count(rows.count + 1);
		for (size_t axis = 0; axis < 3; axis++)
		{
			rows.points[3 * rows.count + axis] =
				field_number(&row, fields.items[layout.columns[axis]]);

			Bytes normal = has_normals ? fields.items[layout.columns[3 + axis]] : (Bytes){0};

			if (has_normals)
				rows.normals[3 * rows.count + axis] =
					!*guessed || looks_numeric(normal) ? field_number(&row, normal) : 0;
		}
		rows.count++;
	}
	if (rows.count < layout.promised)
		fail(BAD_DATA, "XYZ file is truncated: it has %zu of the %zu points that it promises",
			 rows.count, layout.promised);
	return rows;
}
