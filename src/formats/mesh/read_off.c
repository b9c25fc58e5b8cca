/* Geomview's Object File Format: [ST][C][N]OFF, the counts, the vertices and the faces. */
#include "formats/mesh/rows.h"

static RowCounts
read_header(Scanner *scanner)
{
	Bytes prefix = {(const uint8_t *) "", 0};
	RowCounts counts;

	if (!take_off_keyword(scanner, &prefix) &&
		(uint8_t) (scan_peek(scanner, scanner->at) - '0') > 9)
		scanner_expected(scanner, "the word OFF");
	(void) scan_next_line(scanner);

	Scanner ahead = *scanner;

	if (word_is(scan_word(&ahead), "binary"))
		fail_hint(UNSUPPORTED, "Save it as text, or as PLY.", "binary OFF files are not supported");
	if (memchr(prefix.data, '4', prefix.size) ||
		(prefix.size > 0 && prefix.data[prefix.size - 1] == 'n' && prefix.data[prefix.size] == 'O'))
		fail(UNSUPPORTED, "OFF files with other than three dimensions are not supported");
	counts.vertices = scan_count(scanner, "the number of vertices");
	(void) scan_next_line(scanner);
	counts.faces = scan_count(scanner, "the number of faces");
	scan_skip_line(scanner);
	return counts;
}

Mesh
read_off(Bytes text)
{
	Scanner scanner = scanner_open(text, "OFF");

	scanner_trim(&scanner);

	RowCounts promised = read_header(&scanner), found = {0};
	MeshBuilder builder =
		builder_open(MIN(promised.vertices, text.size / 6), MIN(promised.faces, text.size / 8));

	found.vertices =
		read_vertex_rows(&scanner, &builder, (const int[]){0, 1, 2}, promised.vertices, true);
	for (; scan_next_line(&scanner); scan_skip_line(&scanner))
		if (found.faces < promised.faces || is_face_row(scanner))
		{
			read_face_row(&scanner, &builder);
			found.faces++;
		}
		else
			(void) scan_count(&scanner, "a face, an edge or the end of the file");
	return finish_counted(&builder, "OFF", promised, found);
}
