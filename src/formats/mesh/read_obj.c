/* Wavefront OBJ. Only "v" and "f" statements make up the mesh. */
#include "formats/mesh/readers.h"

/* Passes "/vt/vn". A comment, or a backslash that continues the line, may follow with no space. */
static inline void
skip_other_indices(Scanner *scanner)
{
	scanner->at = scan_ascii_until_below(scanner, scanner->at + 1, '#' + 1);
	scanner->at -= scanner->at[-1] == '\\';
	scan_pause_if_due(scanner);
}

/* One corner: v, v/vt, v//vn or v/vt/vn, counted from 1, or back from the latest if negative. */
static inline uint32_t
read_corner(Scanner *scanner, size_t vertex_count)
{
	const uint8_t *word = scanner->at;
	bool backwards = *word == '-';
	uint32_t number;

	scanner->at += backwards || *word == '+';

	bool valid = scan_digits(scanner, &number) && number > 0;
	uint8_t next = scan_peek(scanner, scanner->at);

	if (next == '/')
		skip_other_indices(scanner);
	else if (next > ' ' && next != '#' && next != '\\' && next < 0x80)
		valid = false;
	if (!valid || (backwards && number > vertex_count))
	{
		scanner->at = word;
		scanner_expected(scanner, "a vertex index");
	}
	return backwards ? (uint32_t) vertex_count - number : number - 1;
}

static void
read_face(Scanner *scanner, MeshBuilder *builder)
{
	Face face = {0};

	while (scan_more(scanner))
		builder_corner(builder, &face, read_corner(scanner, builder->vertex_count));
	if (face.corners < 3 && scanner->at == scanner->end)
		scanner_expected(scanner, "a vertex index");
	builder_close(builder, &face);
}

/* Keywords are ASCII, and all but two have only letters in their first two places. */
static bool
could_be_keyword(Bytes word)
{
	for (size_t i = 0; i < word.size; i++)
	{
		uint8_t c = word.data[i];

		if ((uint8_t) ((c | 0x20) - 'a') >= 26 && (i < 2 || c >= 0x80))
			return word_is(word, "c_interp") || word_is(word, "d_interp");
	}
	return true;
}

/* An unknown statement is passed over, but a damaged one could be a vertex, so it is not. */
static void
skip_statement(Scanner *scanner)
{
	Scanner start = *scanner;
	Bytes word = scan_word(scanner);

	if (word_is(word, "surf"))
		fail_hint(UNSUPPORTED, "Export it as a polygon mesh.",
				  "OBJ file has free-form (NURBS) surfaces, which are not supported");
	if (!could_be_keyword(word))
		scanner_expected(&start, "a statement");

	/* A name may end in a backslash, as a Windows folder does. */
	scanner->joins_lines = !word_is(word, "g") && !word_is(word, "o") && !word_is(word, "mtllib") &&
						   !word_is(word, "usemtl");
	while (scan_more(scanner))
		scan_skip_word(scanner);
	scanner->joins_lines = true;
}

/* Passes the rest of a statement that holds only numbers. */
static inline void
skip_numbers(Scanner *scanner)
{
	const uint8_t *from = scanner->at;

	scan_skip_line(scanner);
	if (scanner->at > from && scanner->at[-1] == '\\')
		for (scanner->at = from; scan_more(scanner);)
			scan_skip_word(scanner);
}

Mesh
read_obj(Bytes text)
{
	Scanner scanner = scanner_open(text, "OBJ");
	MeshBuilder builder = builder_open(text.size / 48, text.size / 24);

	scanner_trim(&scanner);
	scanner.joins_lines = true;
	while (scan_next_line(&scanner))
	{
		uint8_t first = *scanner.at | 0x20, second = scan_peek(&scanner, scanner.at + 1);
		bool alone = second <= ' ' || second == 0xc2; /* the start of a no-break space */

		if (first == 'v' && alone)
		{
			scanner.at++;
			scan_point(&scanner, builder_vertex(&builder));
			skip_numbers(&scanner);
		}
		else if (first == 'f' && alone)
		{
			scanner.at++;
			read_face(&scanner, &builder);
		}
		else if (first == 'v' && (second == 'n' || second == 't'))
			skip_numbers(&scanner);
		else
			skip_statement(&scanner);
	}
	return builder_finish(&builder, "OBJ");
}
