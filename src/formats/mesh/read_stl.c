/* STL, as text and binary. Stored normals are often junk, and are never looked at. */
#include "formats/mesh/readers.h"
#include "mesh/volume.h"
#include "mesh/weld.h"

#define BATCH_FACETS (WELD_BATCH / 3)

/* More facets would take 5 GB. Such a count is text or stray memory, left by a careless program. */
#define JUNK_COUNT 100000000

/* Corners are welded in batches, so that the cache misses in the welder's hash table overlap. */
typedef struct Batch
{
	Welder welder;
	size_t facets;
	double corners[3 * WELD_BATCH];
} Batch;

static void
add_batch(Batch *batch)
{
	MeshBuilder *builder = batch->welder.builder;

	if (batch->facets == 0)
		return;
	builder_grow(builder, 0, batch->facets);
	weld(&batch->welder, batch->corners, 3 * batch->facets,
		 builder->triangles + 3 * builder->triangle_count);
	builder->triangle_count += batch->facets;
	batch->facets = 0;
}

/* Returns a new facet's nine coordinates, to be filled in. */
static inline double *
next_facet(Batch *batch)
{
	if (batch->facets == BATCH_FACETS)
		add_batch(batch);
	return batch->corners + 9 * batch->facets++;
}

bool
is_padding(Bytes tail)
{
	return is_text(tail) || memcmp(tail.data, tail.data + 1, tail.size - 1) == 0;
}

/* The number of facets, by the file's size where its header is wrong. */
static size_t
count_facets(Bytes file)
{
	if (file.size < STL_HEADER_BYTES)
		fail(BAD_DATA, "STL file is truncated: it ends within its header");

	size_t promised = stl_promised_facets(file), body = file.size - STL_HEADER_BYTES;
	size_t present = body / STL_FACET_BYTES;

	if (present == promised ||
		(present > promised &&
		 is_padding((Bytes){file.data + STL_HEADER_BYTES + promised * STL_FACET_BYTES,
							body - promised * STL_FACET_BYTES})))
		return promised;
	if (body % STL_FACET_BYTES > 0 &&
		!(present > promised && is_padding((Bytes){file.data + file.size - body % STL_FACET_BYTES,
												   body % STL_FACET_BYTES})))
		fail(BAD_DATA, "STL file %s: its header promises %zu facets, but it has %zu and a part",
			 present < promised ? "is truncated" : "has a wrong count", promised, present);
	return present;
}

/*
 * Whether a header that promises more facets than the mesh has is wrong, and the file whole. That
 * the mesh is closed does not show it, since a file may be cut between two closed pieces.
 */
static bool
is_miscounted(const Mesh *mesh, size_t promised)
{
	/* A program that streams its output may leave the count at its highest. */
	if (promised == UINT32_MAX)
		return true;

	/* One facet is too few for another piece. */
	return (promised == (size_t) mesh->triangle_count + 1 || promised > JUNK_COUNT) &&
		   mesh_is_closed(mesh);
}

static Mesh
read_binary(Bytes file)
{
	size_t facets = count_facets(file), promised = stl_promised_facets(file);

	mesh_check_counts(0, facets);

	MeshBuilder builder = builder_open(facets / 2 + WELD_BATCH, facets);
	Batch batch = {welder_open(&builder)};

	for (size_t facet = 0; facet < facets; facet++)
		stl_facet_corners(file, facet, next_facet(&batch));
	add_batch(&batch);
	welder_close(&batch.welder);

	Mesh mesh = builder_finish(&builder, "STL");

	if (facets < promised && !is_miscounted(&mesh, promised))
		reject_count("STL", "facets", promised, facets);
	return mesh;
}

/* Takes the word at hand if it starts with the keyword, which has at most eight letters. */
static inline bool
take(Scanner *scanner, const char *keyword)
{
	size_t length = strlen(keyword);
	uint64_t letters = 0;

	memcpy(&letters, keyword, length);
	if (((scan_peek8(scanner, scanner->at) | EACH_BYTE(0x20)) ^ letters) << (64 - 8 * length))
		return false;
	scanner->at += length;
	return true;
}

/* A solid's name runs to the end of the line, unless the whole file is one line. */
static void
skip_name(Scanner *scanner)
{
	while (scan_more(scanner))
	{
		Scanner ahead = *scanner;

		if (word_is(scan_word(&ahead), "facet") && word_is(scan_word(&ahead), "normal"))
			return;
		(void) scan_word(scanner);
	}
}

/* Passes the normal in one step, where it has its own line before "outer loop". */
static inline void
skip_usual_opening(Scanner *scanner)
{
	Scanner ahead = *scanner;

	/* In a file without line ends, this is too short to skip a whole facet. */
	ahead.end = ahead.at + MIN(ahead.end - ahead.at, 96);
	scan_skip_line(&ahead);
	while (scan_peek(&ahead, ahead.at) <= ' ' && ahead.at < ahead.end)
		ahead.at++;
	if (take(&ahead, "outer") && scan_more(&ahead) && take(&ahead, "loop"))
		scanner->at = ahead.at;
}

static inline bool
take_vertex(Scanner *scanner, double *point)
{
	if (!scan_next_line(scanner) || !take(scanner, "vertex"))
		return false;
	scan_point(scanner, point);
	return true;
}

/* Some programs write polygons. The first three corners are the last facet of the batch. */
static void
read_more_corners(Scanner *scanner, Batch *batch, double *point)
{
	MeshBuilder *builder = batch->welder.builder;

	add_batch(batch);

	const uint32_t *start = builder->triangles + 3 * (builder->triangle_count - 1);
	Face face = {3, start[0], start[2]};

	do
	{
		uint32_t vertex;

		weld(&batch->welder, point, 1, &vertex);
		builder_corner(builder, &face, vertex);
	} while (take_vertex(scanner, point));
	builder_close(builder, &face);
}

static void
read_facet(Scanner *scanner, Batch *batch)
{
	double *corners = next_facet(batch), fourth[3];

	skip_usual_opening(scanner);
	while (!take_vertex(scanner, corners))
	{
		if (scanner->at == scanner->end || take(scanner, "endfacet"))
			scanner_expected(scanner, "a vertex");
		(void) scan_word(scanner);
	}
	if (!take_vertex(scanner, corners + 3) || !take_vertex(scanner, corners + 6))
		scanner_expected(scanner, "a vertex");
	if (take_vertex(scanner, fourth))
		read_more_corners(scanner, batch, fourth);
}

static Mesh
read_text(Bytes text)
{
	Scanner scanner = scanner_open(text, "STL");
	MeshBuilder builder = builder_open(text.size / 400, text.size / 128);
	Batch batch = {welder_open(&builder)};
	bool ended = false;

	scanner_trim(&scanner);
	while (scan_next_line(&scanner))
		if (take(&scanner, "facet"))
		{
			read_facet(&scanner, &batch);
			ended = false;
		}
		else if (take(&scanner, "endloop") || take(&scanner, "endfacet"))
			continue;
		else if (take(&scanner, "end"))
		{
			/* Some programs write "end solid", "end loop" and "end facet". */
			if (!scan_more(&scanner) || !(take(&scanner, "loop") || take(&scanner, "facet")))
			{
				ended = take(&scanner, "solid");
				skip_name(&scanner);
			}
		}
		else if (take(&scanner, "solid"))
		{
			skip_name(&scanner);
			ended = false;
		}
		else if (take(&scanner, "color"))
			skip_name(&scanner);
		else if (ended && !take(&scanner, "vertex"))
			scan_skip_line(&scanner);
		else
			scanner_expected(&scanner, "a facet");
	add_batch(&batch);
	welder_close(&batch.welder);
	if (!ended && builder.triangle_count > 0)
		fail_hint(BAD_DATA, "Copy the file again. If it is whole, add a last line \"endsolid\".",
				  "STL file is truncated: it has no \"endsolid\" after facet %zu",
				  builder.triangle_count);
	return builder_finish(&builder, "STL");
}

Mesh
read_stl(Bytes file)
{
	if (is_whole_binary_stl(file))
		return read_binary(file);
	if (is_text_stl(file) || is_text((Bytes){file.data, MIN(file.size, 1024)}))
		return read_text(file);
	return read_binary(file);
}
