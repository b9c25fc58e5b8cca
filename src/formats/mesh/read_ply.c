/* The body of a PLY file, as text or in binary of either byte order. */
#include "formats/mesh/ply_header.h"
#include "formats/mesh/rows.h"

#define ROWS_BETWEEN_PAUSES 1024
#define NO_VERTEX UINT32_MAX

typedef struct Ply
{
	Scanner scanner;
	PlyHeader header;
	MeshBuilder builder;
} Ply;

static inline __attribute__((always_inline)) double
binary_value(const uint8_t *at, PlyType type, bool big_endian)
{
	union
	{
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
		float f32;
		double f64;
	} bits;

	switch (ply_sizes[type])
	{
		case 1:
			return type == PLY_INT8 ? (int8_t) *at : *at;
		case 2:
			memcpy(&bits, at, 2);
			bits.u16 = big_endian ? __builtin_bswap16(bits.u16) : bits.u16;
			return type == PLY_INT16 ? (int16_t) bits.u16 : bits.u16;
		case 4:
			memcpy(&bits, at, 4);
			bits.u32 = big_endian ? __builtin_bswap32(bits.u32) : bits.u32;
			if (type == PLY_FLOAT32)
				return bits.f32;
			return type == PLY_INT32 ? (double) (int32_t) bits.u32 : bits.u32;
		default:
			memcpy(&bits, at, 8);
			bits.u64 = big_endian ? __builtin_bswap64(bits.u64) : bits.u64;
			if (type == PLY_FLOAT64)
				return bits.f64;
			return type == PLY_INT64 ? (double) (int64_t) bits.u64 : (double) bits.u64;
	}
}

static inline const uint8_t *
take_bytes(Ply *ply, size_t size)
{
	if (size > (size_t) (ply->scanner.end - ply->scanner.at))
		fail(BAD_DATA, "PLY file is truncated: it ends before the data that its header promises");
	ply->scanner.at += size;
	return ply->scanner.at - size;
}

static inline __attribute__((always_inline)) double
next_value(Ply *ply, PlyType type)
{
	if (ply->header.binary)
		return binary_value(take_bytes(ply, ply_sizes[type]), type, ply->header.big_endian);
	return scan_number(&ply->scanner);
}

static inline uint32_t
as_index(double value)
{
	return value >= 0 && value < NO_VERTEX && value == (uint32_t) value ? (uint32_t) value
																		: NO_VERTEX;
}

static inline uint32_t
next_length(Ply *ply, const PlyProperty *list)
{
	if (!ply->header.binary)
		return scan_count(&ply->scanner, "the length of a list");
	return as_index(next_value(ply, list->length_type));
}

static void
skip_property(Ply *ply, const PlyProperty *property)
{
	if (!ply->header.binary && !scan_more(&ply->scanner))
		return;

	size_t count = property->length_type ? next_length(ply, property) : 1;

	if (ply->header.binary)
		(void) take_bytes(ply, count * ply_sizes[property->type]);
	else
		for (; count > 0 && scan_more(&ply->scanner); count--)
			scan_skip_word(&ply->scanner);
}

static void
read_polygon(Ply *ply, const PlyProperty *list)
{
	if (!ply->header.binary)
	{
		read_face_row(&ply->scanner, &ply->builder);
		return;
	}

	size_t corners = next_length(ply, list), size = ply_sizes[list->type];
	const uint8_t *items = take_bytes(ply, corners * size);
	Face face = {0};

	/* No program writes such a face, but a wrong count of vertices soon makes us read a 0 here. */
	if (corners == 0)
		fail(BAD_DATA, "PLY file is damaged or has a wrong count: a face has no corners");
	for (size_t i = 0; i < corners; i++)
		builder_corner(
			&ply->builder, &face,
			as_index(binary_value(items + i * size, list->type, ply->header.big_endian)));
	builder_close(&ply->builder, &face);
}

/* -1 starts a new strip. As text, the list may run over many lines. */
static void
read_strips(Ply *ply, const PlyProperty *list)
{
	Face strip = {0};

	for (uint32_t left = next_length(ply, list); left > 0; left--)
	{
		if (left % ROWS_BETWEEN_PAUSES == 0)
			check_interrupts();
		if (!ply->header.binary)
			(void) scan_next_line(&ply->scanner);

		double value = next_value(ply, list->type);

		if (value == -1 || value == NO_VERTEX)
			strip = (Face){0};
		else
			builder_strip(&ply->builder, &strip, as_index(value));
	}
}

static void
read_row(Ply *ply, const PlyElement *element)
{
	double *vertex = element->kind == PLY_VERTICES ? builder_vertex(&ply->builder) : NULL;

	for (size_t i = 0; i < element->property_count; i++)
	{
		const PlyProperty *property = &element->properties[i];

		if (property->role == PLY_POLYGON)
			read_polygon(ply, property);
		else if (property->role == PLY_STRIPS)
			read_strips(ply, property);
		else if (property->role != PLY_UNUSED && vertex)
			vertex[property->role] = next_value(ply, property->type);
		else if (ply->header.binary || scan_more(&ply->scanner))
			skip_property(ply, property);
		else if (!vertex)
			break;
	}

	/* Some programs add colours that the header does not declare. */
	if (!ply->header.binary)
		scan_skip_line(&ply->scanner);
}

/* The commonest binary face has 13 bytes: a 3, and three little-endian 32-bit numbers. */
static size_t
read_plain_triangles(Ply *ply, const PlyElement *element)
{
	const PlyProperty *list = element->properties;

	if (element->property_count != 1 || list->role != PLY_POLYGON)
		return 0;
	if (!ply->header.binary || ply->header.big_endian || ply_sizes[list->length_type] != 1 ||
		(list->type != PLY_INT32 && list->type != PLY_UINT32))
		return 0;

	const uint8_t *at = ply->scanner.at;
	size_t most = MIN(element->count, (size_t) (ply->scanner.end - at) / 13), count = 0;

	if (most == 0)
		return 0;
	builder_grow(&ply->builder, 0, most);

	uint32_t *out = ply->builder.triangles + 3 * ply->builder.triangle_count;

	for (; count < most && at[13 * count] == 3; count++)
		memcpy(out + 3 * count, at + 13 * count + 1, 12);
	ply->builder.triangle_count += count;
	ply->scanner.at += 13 * count;
	return count;
}

/* Vertices without lists have their coordinates in fixed places. */
static size_t
read_plain_vertices(Ply *ply, const PlyElement *element, bool faces_follow)
{
	int columns[3] = {0};
	size_t offsets[3] = {0}, stride = 0;
	PlyType types[3] = {0};

	for (size_t i = 0; i < element->property_count; i++)
	{
		const PlyProperty *property = &element->properties[i];

		if (property->role != PLY_UNUSED)
		{
			columns[property->role] = (int) i;
			offsets[property->role] = stride;
			types[property->role] = property->type;
		}
		stride += ply_sizes[property->type];
	}
	if (!ply->header.binary)
		return read_vertex_rows(&ply->scanner, &ply->builder, columns, element->count,
								faces_follow);

	const uint8_t *row = take_bytes(ply, element->count * stride);

	for (size_t i = 0; i < element->count; i++, row += stride)
	{
		double *vertex = builder_vertex(&ply->builder);

		if (i % ROWS_BETWEEN_PAUSES == 0)
			check_interrupts();
		for (int axis = 0; axis < 3; axis++)
			vertex[axis] = binary_value(row + offsets[axis], types[axis], ply->header.big_endian);
	}
	return element->count;
}

static bool
has_row(Ply *ply)
{
	return ply->header.binary ? ply->scanner.at < ply->scanner.end : scan_next_line(&ply->scanner);
}

/* Returns the number of rows. Faces that end the file are read to its end, whatever their count. */
static size_t
read_rows(Ply *ply, const PlyElement *element, const PlyElement *next)
{
	const Scanner *scanner = &ply->scanner;

	if (element->property_count == 0)
		return 0;
	if (element->kind == PLY_VERTICES && !element->has_lists)
		return read_plain_vertices(ply, element,
								   next && next->kind == PLY_FACES &&
									   next->properties[0].role == PLY_POLYGON);

	size_t rows = read_plain_triangles(ply, element);
	bool open_ended = !next && element->kind == PLY_FACES;

	for (; (rows < element->count || open_ended) && has_row(ply); rows++)
	{
		if (rows % ROWS_BETWEEN_PAUSES == 0)
			check_interrupts();
		if (rows == element->count && ply->header.binary &&
			is_padding((Bytes){scanner->at, (size_t) (scanner->end - scanner->at)}))
			break;
		read_row(ply, element);
	}
	return rows;
}

static RowCounts
promised_rows(const PlyHeader *header)
{
	RowCounts promised = {0};
	bool has_faces = false;

	for (size_t i = 0; i < header->element_count; i++)
	{
		const PlyElement *element = &header->elements[i];

		promised.vertices += element->kind == PLY_VERTICES ? element->count : 0;
		promised.faces += element->kind == PLY_FACES ? element->count : 0;
		has_faces |= element->kind == PLY_FACES;
	}
	if (!has_faces)
		fail_hint(BAD_DATA, NO_FACES_HINT, "PLY file has no faces");
	return promised;
}

static void
require_all_rows(const PlyElement *element, size_t rows)
{
	if (rows < element->count && element->property_count > 0)
		fail(BAD_DATA, "PLY file is truncated: an element has %zu of its %zu rows", rows,
			 element->count);
}

/* Reads the header, and leaves the scanner at the body. */
static Ply
ply_open(Bytes file)
{
	Ply ply = {.scanner = scanner_open(file, "PLY")};

	ply.header = read_ply_header(&ply.scanner);
	if (!ply.header.binary)
		scanner_trim(&ply.scanner);
	return ply;
}

Mesh
read_ply(Bytes file)
{
	Ply ply = ply_open(file);
	RowCounts promised = promised_rows(&ply.header), found = {0};
	const PlyElement *end = ply.header.elements + ply.header.element_count;

	ply.builder =
		builder_open(MIN(promised.vertices, file.size / 4), MIN(promised.faces, file.size / 4));
	for (const PlyElement *element = ply.header.elements; element < end; element++)
	{
		size_t rows = read_rows(&ply, element, element + 1 < end ? element + 1 : NULL);

		if (element->kind == PLY_VERTICES)
			found.vertices += rows;
		else if (element->kind == PLY_FACES)
			found.faces += rows;
		else
			require_all_rows(element, rows);
	}
	return finish_counted(&ply.builder, "PLY", promised, found);
}

/* Gives the roles of x, y and z to three other properties. False unless each is there once. */
static bool
choose_properties(const PlyElement *element, const char *const names[3])
{
	int uses[3] = {0};

	for (size_t i = 0; i < element->property_count; i++)
	{
		PlyProperty *property = &element->properties[i];

		property->role = PLY_UNUSED;
		for (int axis = 0; axis < 3 && !property->length_type; axis++)
			if (word_is(property->name, names[axis]))
			{
				property->role = (PlyRole) axis;
				uses[axis]++;
			}
	}
	return uses[0] == 1 && uses[1] == 1 && uses[2] == 1;
}

size_t
read_ply_vertices(Bytes file, const char *const names[3], double **rows)
{
	Ply ply = ply_open(file);

	if (ply.header.element_count == 0)
		return 0;

	const PlyElement *vertices = ply.header.elements, *end = vertices + ply.header.element_count;

	while (vertices < end && vertices->kind != PLY_VERTICES)
		vertices++;
	if (vertices == end || !choose_properties(vertices, names))
		return 0;
	ply.builder = builder_open(MIN(vertices->count, file.size / 4), 0);
	for (const PlyElement *element = ply.header.elements; element <= vertices; element++)
		require_all_rows(element, read_rows(&ply, element, element + 1 < end ? element + 1 : NULL));

	Bytes rest = {ply.scanner.at, (size_t) (ply.scanner.end - ply.scanner.at)};

	if (vertices + 1 == end && (ply.header.binary ? !is_padding(rest) : has_row(&ply)))
		fail(BAD_DATA, "PLY file has more than the %zu vertices that its header promises",
			 vertices->count);
	*rows = ply.builder.vertices;
	return ply.builder.vertex_count;
}
