/* The header of a PLY file: its elements, their properties, and which of them make up the mesh. */
#pragma once

#include "formats/text/scanner.h"

typedef enum PlyType
{
	PLY_NONE,
	PLY_INT8,
	PLY_UINT8,
	PLY_INT16,
	PLY_UINT16,
	PLY_INT32,
	PLY_UINT32,
	PLY_INT64,
	PLY_UINT64,
	PLY_FLOAT32,
	PLY_FLOAT64,
} PlyType;

static const uint8_t ply_sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

typedef enum PlyRole
{
	PLY_X,
	PLY_Y,
	PLY_Z,
	PLY_POLYGON,
	PLY_STRIPS,
	PLY_UNUSED,
} PlyRole;

typedef struct PlyProperty
{
	Bytes name;
	PlyRole role;
	PlyType type;
	PlyType length_type; /* PLY_NONE unless it is a list */
} PlyProperty;

typedef enum PlyKind
{
	PLY_OTHER,
	PLY_VERTICES, /* has exactly one each of x, y and z */
	PLY_FACES,    /* has exactly one list of vertex numbers */
} PlyKind;

typedef struct PlyElement
{
	PlyKind kind;
	size_t count;
	PlyProperty *properties;
	size_t property_count, property_capacity;
	bool has_lists;
} PlyElement;

typedef struct PlyHeader
{
	bool binary, big_endian;
	PlyElement *elements;
	size_t element_count, element_capacity;
} PlyHeader;

/* Leaves the scanner at the first byte of the body. */
PlyHeader read_ply_header(Scanner *scanner);
