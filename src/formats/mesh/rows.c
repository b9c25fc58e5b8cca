#include "formats/mesh/rows.h"

bool
is_face_row(Scanner scanner)
{
	uint32_t corners, vertex;

	if (!scan_digits(&scanner, &corners) || !scan_at_word_end(&scanner) || corners < 2)
		return false;
	for (uint32_t i = 0; i < corners; i++)
		if (!scan_more(&scanner) || !scan_digits(&scanner, &vertex) || !scan_at_word_end(&scanner))
			return false;
	return true;
}

static size_t
skip_words(Scanner *scanner)
{
	size_t count = 0;

	for (; scan_more(scanner); count++)
		scan_skip_word(scanner);
	return count;
}

static bool
has_width(Scanner scanner, size_t width)
{
	return skip_words(&scanner) == width;
}

/* Returns the number of words in the row. */
static inline size_t
read_vertex_row(Scanner *scanner, const int columns[3], double *vertex)
{
	int last = MAX(MAX(columns[0], columns[1]), columns[2]);

	if (columns[0] == 0 && columns[1] == 1 && columns[2] == 2)
	{
		scan_point(scanner, vertex);
		return 3 + skip_words(scanner);
	}
	for (int column = 0; column <= last; column++)
	{
		int axis = column == columns[0] ? 0 : column == columns[1] ? 1 : 2;

		if (column == columns[axis])
			vertex[axis] = scan_number(scanner);
		else
			(void) scan_word(scanner);
	}
	return (size_t) last + 1 + skip_words(scanner);
}

size_t
read_vertex_rows(Scanner *scanner, MeshBuilder *builder, const int columns[3], size_t promised,
				 bool faces_follow)
{
	size_t count = 0, width = 0;

	for (; count < promised && scan_next_line(scanner); count++)
	{
		const uint8_t *row = scanner->at;
		size_t words = read_vertex_row(scanner, columns, builder_vertex(builder));

		if (count == 0)
			width = words;
		else if (words != width && faces_follow)
		{
			Scanner again = *scanner;

			again.at = row;
			if (is_face_row(again))
			{
				*scanner = again;
				builder->vertex_count--;
				return count;
			}
		}
	}
	for (; faces_follow && scan_next_line(scanner) && !is_face_row(*scanner) &&
		   has_width(*scanner, width);
		 count++)
		(void) read_vertex_row(scanner, columns, builder_vertex(builder));
	return count;
}
