#include "formats/cloud/xyz.h"

#include <ctype.h>

#include "formats/text/scanner.h"

#define MAX_TITLE_LINES 1000
#define MAX_COLUMNS 256
#define MAX_NAME 16
#define LEAST_NUMBERED_ROWS 5 /* fewer may rise by chance */
#define AXES 6                /* the point's and the normal's */

typedef struct Fields
{
	uint8_t delimiter; /* a space stands for any run of spaces and tabs */
	int count;         /* up to the last that is not empty */
	int total;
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

static void
split_line(Bytes line, Fields *fields)
{
	const uint8_t *at = line.data, *end = at + line.size;
	uint8_t delimiter = fields->delimiter;

	fields->count = fields->total = 0;
	for (; fields->total < MAX_COLUMNS; at++)
	{
		const uint8_t *start = at;

		for (bool quoted = false;
			 at < end && (quoted || (delimiter == ' ' ? !is_blank(*at) : *at != delimiter)); at++)
			quoted ^= *at == '"';
		if (delimiter != ' ' || at > start)
		{
			Bytes field = fields->items[fields->total++] = trimmed(start, at);

			fields->count = field.size > 0 ? fields->total : fields->count;
		}
		if (at == end)
			return;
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

/* The letters and digits of its first word, or of all, as far as they fit. */
static Bytes
letters_of(Bytes field, bool first_word, uint8_t room[MAX_NAME])
{
	size_t size = 0;

	for (const uint8_t *at = field.data; at < field.data + field.size && size < MAX_NAME; at++)
		if (isalnum(*at))
			room[size++] = *at;
		else if (size > 0 && *at != '_' && (first_word || *at == '(' || *at == '['))
			break;
	return (Bytes){room, size};
}

/* "X", "//X", "x (mm)", "Pos X", "normal_x" and ParaView's "Points:0" name axes. Others give -1. */
static int
axis_named(Bytes field)
{
	static const char *const names[AXES][6] = {{"x", "posx", "positionx", "pointx", "points0"},
											   {"y", "posy", "positiony", "pointy", "points1"},
											   {"z", "posz", "positionz", "pointz", "points2"},
											   {"nx", "normalx", "normals0"},
											   {"ny", "normaly", "normals1"},
											   {"nz", "normalz", "normals2"}};
	uint8_t rooms[2][MAX_NAME];
	Bytes first = letters_of(field, true, rooms[0]), all = letters_of(field, false, rooms[1]);

	for (int axis = 0; axis < AXES; axis++)
		for (const char *const *name = names[axis]; *name; name++)
			if (word_is(first, *name) || word_is(all, *name))
				return axis;
	return -1;
}

typedef struct Layout
{
	int columns[AXES]; /* -1 for none */
	int count, total;  /* of the fields of the header, or else of the first row */
	bool guessed;      /* there is no header */
	size_t promised;   /* by counts in lines of their own, as in PTS; or 0 */
	uint8_t delimiter;
} Layout;

/* Empty fields at the end may be there or not, but a field that is filled elsewhere must be. */
static bool
fits_layout(const Fields *fields, const Layout *layout)
{
	return fields->total >= layout->count && fields->count <= layout->total;
}

static bool
is_lone_count(Bytes line, uint32_t *count)
{
	Scanner alone = scanner_open(trimmed(line.data, line.data + line.size), "XYZ");

	return scan_digits(&alone, count) && alone.at == alone.end;
}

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
	named.count = fields.count;
	named.total = fields.total;
	named.delimiter = fields.delimiter;
	if (MIN(MIN(named.columns[0], named.columns[1]), named.columns[2]) >= 0)
		*layout = named;
}

static int
numeric_coordinates(const Fields *fields, const Layout *layout)
{
	const int *columns = fits_layout(fields, layout) ? layout->columns : (const int[]){0, 1, 2};
	int numbers = 0;

	for (int axis = 0; axis < 3 && fields->count >= 3; axis++)
		numbers += looks_numeric(fields->items[columns[axis]]);
	return numbers;
}

/*
 * With one coordinate wrong it is a damaged row, which must not pass for a title. Nor must a row
 * with a text that has spaces or tabs in it, so the header's delimiter and the comma are tried too.
 */
static bool
starts_rows(Bytes line, const Layout *layout, Fields *fields)
{
	if (layout->delimiter > ' ')
	{
		fields->delimiter = layout->delimiter;
		split_line(line, fields);
		if (numeric_coordinates(fields, layout) >= 2)
			return true;
	}
	split_by_any(line, fields);
	if (numeric_coordinates(fields, layout) >= 2)
		return true;
	fields->delimiter = ',';
	split_line(line, fields);
	return numeric_coordinates(fields, layout) == 3;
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
		uint32_t count;

		lines += line.size > 0;
		scan_pause_if_due(scanner);
		if (starts_rows(before_comment(line), &layout, fields))
		{
			*scanner = before;
			layout.delimiter = fields->delimiter;
			return layout;
		}
		if (is_lone_count(line, &count))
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

/* With no header, x, y, z and perhaps a normal follow each other from this column on. */
static Layout
guessed_layout(const Fields *fields, int x, size_t promised)
{
	return (Layout){{x, x + 1, x + 2, x + 3, x + 4, x + 5 < fields->count ? x + 5 : -1},
					fields->count,
					fields->total,
					true,
					promised,
					fields->delimiter};
}

static PointRows
read_rows(Scanner scanner, Layout layout)
{
	bool has_normals = MIN(MIN(layout.columns[3], layout.columns[4]), layout.columns[5]) >= 0;
	size_t room = MIN(count_lines(scanner), MAX_POINTS + 1);
	PointRows rows = {0, 0, scratch_alloc(room, sizeof(double[3])),
					  has_normals ? scratch_alloc(room, sizeof(double[3])) : NULL};
	Fields fields = {layout.delimiter};

	for (; scanner.at < scanner.end; scan_pause_if_due(&scanner))
	{
		Scanner row = scanner;
		Bytes line = before_comment(take_line(&scanner));
		uint32_t count;

		split_line(line, &fields);
		if (fields.count == 0)
			continue;

		/* A PTS file has a count before each of its scans. */
		if (rows.count > 0 && rows.count == layout.promised && is_lone_count(line, &count))
		{
			layout.promised += count;
			continue;
		}
		if (!fits_layout(&fields, &layout))
			scanner_expected(&row,
							 text_printf("a row of %d columns, like the first,", layout.count));
		cloud_check_count(rows.count + 1);
		for (size_t axis = 0; axis < 3; axis++)
		{
			rows.points[3 * rows.count + axis] =
				field_number(&row, fields.items[layout.columns[axis]]);

			Bytes normal = has_normals ? fields.items[layout.columns[3 + axis]] : (Bytes){0};

			if (has_normals)
				rows.normals[3 * rows.count + axis] =
					!layout.guessed || looks_numeric(normal) ? field_number(&row, normal) : 0;
		}
		rows.count++;
	}
	if (rows.count < layout.promised)
		fail(BAD_DATA, "XYZ file is truncated: it has %zu of the %zu points that it promises",
			 rows.count, layout.promised);
	return rows;
}

/* No surface has an x that is whole and rises from each point to the next. */
static bool
x_numbers_the_rows(PointRows rows)
{
	size_t i = 0;

	while (i < rows.count && rows.points[3 * i] == floor(rows.points[3 * i]) &&
		   (i == 0 || rows.points[3 * i] > rows.points[3 * i - 3]))
		i++;
	return i == rows.count && i >= LEAST_NUMBERED_ROWS;
}

PointRows
without_false_normals(PointRows rows)
{
	size_t units = 0, others = 0;

	for (size_t i = 0; rows.normals && i < rows.count; i += 1 + rows.count / 1000)
	{
		const double *n = rows.normals + 3 * i;
		double length = vec3_length(vec3(n[0], n[1], n[2]));

		units += fabs(length - 1) < 0.01;
		others += fabs(length - 1) >= 0.01 && length > 0;
	}
	if (units <= 50 * others)
		rows.normals = NULL;
	return rows;
}

PointRows
xyz_read(Bytes text)
{
	Scanner scanner = scanner_open(text, "XYZ");
	Fields first;

	scanner_trim(&scanner);

	Layout layout = read_titles(&scanner, &first);

	if (fits_layout(&first, &layout))
		return read_rows(scanner, layout);

	ScratchMark mark = scratch_mark();
	PointRows rows =
		without_false_normals(read_rows(scanner, guessed_layout(&first, 0, layout.promised)));
	bool all_in_use = first.count < 4 || (first.count == AXES && rows.normals);

	if (all_in_use || !looks_numeric(first.items[3]) || !x_numbers_the_rows(rows))
		return rows;
	scratch_release(mark);
	notice("the first column numbers the rows, so the next three are read as x, y and z");
	return without_false_normals(read_rows(scanner, guessed_layout(&first, 1, layout.promised)));
}
