#include "client/ask/print.h"

#include "client/common/linked.h"

#include <wchar.h>

LINK_TEXT(report_style, "page/style.css");

typedef struct Column
{
	const char *name;
	bool is_picture, is_number;
	int width;
} Column;

typedef struct Sheet
{
	json_t *rows;
	Column *columns;
	size_t count;
} Sheet;

static bool
is_picture(const char *name)
{
	return ends_with(name, "picture");
}

static Sheet
sheet_for_people(const PGresult *result, bool with_pictures)
{
	Sheet sheet = {rows_json(result)};

	for (int i = 0; i < PQnfields(result); i++)
	{
		Column column = {PQfname(result, i), is_picture(PQfname(result, i))};
		bool has_value = false;

		for (size_t row = 0; row < json_array_size(sheet.rows); row++)
		{
			const json_t *value = json_object_get(json_array_get(sheet.rows, row), column.name);

			has_value |= !json_is_null(value);
			column.is_number |= json_is_number(value);
		}
		if (has_value && ((with_pictures && i > 0) || !column.is_picture) &&
			!ends_with(column.name, "folder") && !ends_with(column.name, "transform"))
			APPEND(sheet.columns, sheet.count, column);
	}
	return sheet;
}

static void
sheet_free(Sheet *sheet)
{
	json_decref(sheet->rows);
	free(sheet->columns);
}

/* From malloc(), with no character that could steer a terminal. An array is the sides of a box. */
static char *
text_for_people(const json_t *value)
{
	if (json_is_string(value))
		return printable(json_string_value(value), false);
	if (json_is_integer(value))
		return text_of("%" JSON_INTEGER_FORMAT, json_integer_value(value));
	if (json_is_real(value))
		return text_of(fabs(json_real_value(value)) < 1000 ? "%.4g" : "%.0f",
					   json_real_value(value));

	char *text = text_of("%s", "");

	for (size_t i = 0; i < json_array_size(value); i++)
	{
		char *before = text, *side = text_for_people(json_array_get(value, i));

		text = text_of("%s%s%s", before, i > 0 ? " x " : "", side);
		free(before);
		free(side);
	}
	return text;
}

/* Row 0 is the heading. */
static char *
cell_text(const Sheet *sheet, size_t row, const Column *column)
{
	if (row == 0)
		return text_of("%s", column->name);

	const json_t *value = json_object_get(json_array_get(sheet->rows, row - 1), column->name);

	/* Distances line up, and a part's from itself is no 1e-06. */
	return strcmp(column->name, "distance") == 0 ? text_of("%.4f", json_number_value(value))
												 : text_for_people(value);
}

static int
width_on_terminal(const char *text)
{
	int width = 0;
	wchar_t c;

	for (int size; (size = mbtowc(&c, text, MB_CUR_MAX)) > 0; text += size)
		width += MAX(wcwidth(c), 0);
	return width;
}

void
print_table(FILE *out, const PGresult *result)
{
	Sheet sheet = sheet_for_people(result, false);
	Column *end = sheet.columns + sheet.count;

	for (size_t row = 0; row <= json_array_size(sheet.rows); row++)
		for (Column *column = sheet.columns; column < end; column++)
		{
			char *text = cell_text(&sheet, row, column);

			column->width = MAX(column->width, width_on_terminal(text));
			free(text);
		}
	for (size_t row = 0; row <= json_array_size(sheet.rows); row++)
		for (const Column *column = sheet.columns; column < end; column++)
		{
			char *text = cell_text(&sheet, row, column);
			int room = column->width - width_on_terminal(text);
			bool last = column + 1 == end;

			(void) fprintf(out, "%*s%s%*s%s", column->is_number ? room : 0, "", text,
						   column->is_number || last ? 0 : room, "", last ? "\n" : "  ");
			free(text);
		}
	sheet_free(&sheet);
}

void
print_json(FILE *out, const PGresult *result, bool one_object)
{
	json_t *rows = rows_json(result);

	for (int column = 0; column < PQnfields(result); column++)
		for (size_t row = 0; is_picture(PQfname(result, column)) && row < json_array_size(rows);
			 row++)
			(void) json_object_del(json_array_get(rows, row), PQfname(result, column));
	(void) json_dumpf(one_object ? json_array_get(rows, 0) : rows, out,
					  JSON_INDENT(2) | JSON_DIGITS);
	(void) fputc('\n', out);
	json_decref(rows);
}

/* RFC 4180. A spreadsheet would run text that starts like a formula, unless an apostrophe leads. */
static void
put_csv_field(FILE *out, const char *text, bool is_text)
{
	const char *start = text + strspn(text, " \t\r\n");
	bool is_formula = is_text && *start && strchr("=+-@", *start);
	bool quoted = is_formula || strpbrk(text, "\",;\t\r\n");

	(void) fputs(is_formula ? "\"'" : quoted ? "\"" : "", out);
	for (; *text; text++)
		(void) (*text == '"' ? fputs("\"\"", out) : fputc(*text, out));
	(void) fputs(quoted ? "\"" : "", out);
}

void
print_csv(FILE *out, const PGresult *result)
{
	json_t *rows = rows_json(result);

	for (int row = -1; row < PQntuples(result); row++)
	{
		for (int column = 0, printed = 0; column < PQnfields(result); column++)
		{
			const char *name = PQfname(result, column);

			if (is_picture(name))
				continue;
			(void) fputs(printed++ > 0 ? "," : "", out);
			if (row < 0)
				(void) fputs(name, out);
			else
				put_csv_field(
					out, PQgetvalue(result, row, column),
					json_is_string(json_object_get(json_array_get(rows, (size_t) row), name)));
		}
		(void) fputc('\n', out);
	}
	json_decref(rows);
}

static void
put_html(FILE *out, const char *before, const char *text, const char *after)
{
	(void) fputs(before, out);
	for (; *text; text++)
		(void) (strchr("&<>\"'", *text) ? fprintf(out, "&#%d;", *text) : fputc(*text, out));
	(void) fputs(after, out);
}

static void
put_picture(FILE *out, const char *base64)
{
	if (base64)
		put_html(out, "<img alt=\"\" src=\"data:image/png;base64,", base64, "\">");
}

static void
put_html_row(FILE *out, const Sheet *sheet, size_t row)
{
	const char *tag = row == 0 ? "th" : "td";

	(void) fputs("<tr>", out);
	for (const Column *column = sheet->columns; column < sheet->columns + sheet->count; column++)
	{
		(void) fprintf(out, "<%s%s>", tag, column->is_number ? " class=\"number\"" : "");
		if (!column->is_picture)
		{
			char *text = cell_text(sheet, row, column);

			put_html(out, "", text, "");
			free(text);
		}
		else if (row > 0)
			put_picture(out, json_string_value(json_object_get(json_array_get(sheet->rows, row - 1),
															   column->name)));
		(void) fprintf(out, "</%s>", tag);
	}
	(void) fputs("</tr>\n", out);
}

void
print_html(FILE *out, const PGresult *result, Heading heading)
{
	Sheet sheet = sheet_for_people(result, true);
	char *note = printable(heading.note, false);

	if (is_picture(PQfname(result, 0)))
		heading.picture = field_or_null(result, 0, 0);

	put_html(out,
			 "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
			 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
			 heading.title, "</title>\n");
	(void) fprintf(out, "<style>\n%s</style>\n", report_style);
	put_html(out, "<main class=\"report\">\n<h1>", heading.title, "</h1>\n");
	put_html(out, "<p class=\"note\">", note, "</p>\n");
	put_picture(out, heading.picture);
	(void) fputs(sheet.count > 0 ? "<table>\n" : "<p class=\"state\">None were found.</p>\n", out);
	for (size_t row = 0; sheet.count > 0 && row <= json_array_size(sheet.rows); row++)
		put_html_row(out, &sheet, row);
	(void) fputs(sheet.count > 0 ? "</table>\n</main>\n" : "</main>\n", out);
	free(note);
	sheet_free(&sheet);
}
