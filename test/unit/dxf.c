/* DXF, as text and in binary. */
#include "support/scene_checks.h"

#include <stdlib.h>

/* The triangle (1, 1, 0), (3, 1, 0), (1, 2, 0), whose first corner is its block's base point. */
#define BLOCK "0 BLOCK 2 Tri 10 1 20 1 0 3DFACE 10 1 20 1 11 3 21 1 12 1 22 2 13 1 23 2 0 ENDBLK "

/* Groups are given as words with spaces between. */
static char *
drawing(const char *blocks, const char *entities)
{
	return formatted("0 SECTION 2 BLOCKS %s 0 ENDSEC 0 SECTION 2 ENTITIES %s 0 ENDSEC 0 EOF ",
					 blocks, entities);
}

static Bytes
as_text(const char *words)
{
	return replaced(replaced(TEXT_BYTES(words), "  ", " "), " ", "\r\n ");
}

static Bytes
as_binary(const char *groups, size_t code_size)
{
	char *words = formatted("%s", groups), *rest;
	Writer file = {0};

	write_raw(&file, "AutoCAD Binary DXF\r\n\x1a", 22);
	for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
	{
		long code = strtol(word, NULL, 10);
		const char *text = strtok_r(NULL, " ", &rest);
		long integer = strtol(text, NULL, 10);

		write_raw(&file, &code, code_size);
		if (code < 10)
			write_raw(&file, text, strlen(text) + 1);
		else if (code < 60 || code >= 210)
			write_f64(&file, strtod(text, NULL));
		else
			write_raw(&file, &integer, code < 90 ? 2 : 4);
	}
	return writer_bytes(&file);
}

static void
assert_drawing(const char *entities, uint32_t triangles, double area, const double bounds[6])
{
	char *words = drawing(BLOCK, entities);

	assert_reads(as_text(words), triangles, area, bounds, "");
	assert_reads(as_binary(words, 1), triangles, area, bounds, "");
	assert_reads(as_binary(words, 2), triangles, area, bounds, "");
}

#define SQUARE(flags)                                                                              \
	"0 VERTEX 70 " flags " 0 VERTEX 20 3 70 " flags " 0 VERTEX 10 2 70 " flags                     \
	" 0 VERTEX 10 2 20 3 70 " flags

static void
faces_and_meshes(void **state)
{
	const double square[] = {0, 0, 0, 2, 3, 0};

	assert_drawing("0 3DFACE 11 2 12 2 22 3 23 3", 2, 6, square);
	assert_drawing("0 3DFACE 11 2 12 2 22 3 0 3DFACE 67 1 11 9 22 9 0 LINE 11 9", 1, 3, square);
	assert_drawing("0 3DFACE 10 5400000.2 11 5400002.2 12 5400000.2 22 1", 1, 1,
				   (double[]){5400000.2, 0, 0, 5400002.2, 1, 0});
	assert_drawing("0 POLYLINE 70 64 " SQUARE("192") " 0 VERTEX 70 128 71 -1 72 3 73 -4 74 -4 "
													 "0 VERTEX 70 128 71 1 72 -4 73 2 0 SEQEND",
				   2, 6, square);
	assert_drawing("0 POLYLINE 70 16 71 2 72 2 " SQUARE("64") " 0 SEQEND", 2, 6, square);
	assert_drawing("0 POLYLINE 70 17 71 2 72 2 " SQUARE("64") " 0 SEQEND", 4, 12, square);
	assert_drawing("0 MESH 91 0 92 4 10 0 10 2 10 2 20 3 10 0 20 3 93 5 90 4 90 0 90 1 90 2 90 3 "
				   "94 1 90 0 90 1 10 9",
				   2, 6, square);
}

static void
inserts(void **state)
{
	assert_drawing("0 INSERT 2 TRI 10 10 41 2 42 3 50 90", 1, 6, (double[]){7, 0, 0, 10, 4, 0});
	assert_drawing("0 INSERT 2 tri 41 2 50 90 70 3 71 2 44 10 45 5", 6, 12,
				   (double[]){-6, 0, 0, 0, 24, 0});
	assert_drawing("0 INSERT 2 Tri 10 5 30 1 210 0 220 0 230 -1", 1, 1,
				   (double[]){-7, 0, -1, -5, 1, -1});
	assert_drawing("0 INSERT 2 Tri 30 4 210 1 220 0 230 0", 1, 1, (double[]){4, 0, 0, 4, 2, 1});
	assert_parts(as_text(drawing("0 BLOCK 2 Pair 0 INSERT 2 Tri 70 2 44 5 0 ENDBLK " BLOCK,
								 "0 INSERT 2 Pair 0 INSERT 2 Pair 30 2 50 30 0 3DFACE 11 1 22 1")),
				 " x1, Tri x4");
}

static void
faults_are_named(void **state)
{
	Bytes whole = as_text(drawing(BLOCK, "0 INSERT 2 Tri 0 INSERT 2 Tri"));

	assert_refused((Bytes){whole.data, whole.size - 30}, NULL, "truncated");
	assert_refused(as_text(drawing(BLOCK, "0 INSERT 2 Other")), NULL, "no block \"Other\"");
	assert_refused(as_text(drawing(BLOCK, "0 INSERT 2 Tri 0 3DSOLID")), NULL, "ACIS");
	assert_refused(as_text(drawing("0 BLOCK 2 A 70 4 0 ENDBLK ", "0 INSERT 2 A")), NULL,
				   "another drawing");
	assert_refused(as_text(drawing("0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK ", "0 INSERT 2 A")), NULL,
				   "contains itself");
	assert_refused(as_text(drawing(BLOCK, "0 POLYLINE 70 16 71 3 72 2 " SQUARE("64") " 0 SEQEND")),
				   NULL, "3 by 2");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(faces_and_meshes),
		cmocka_unit_test(inserts),
		cmocka_unit_test(faults_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
