/* Tests of whether a file is in a format, for those that a fixed start does not tell. */
#pragma once

#include "formats/text/scanner.h"

#define ZIP_MAGIC "PK\3\4"
#define GZIP_MAGIC "\x1f\x8b\x08"
#define NPY_MAGIC "\x93NUMPY"

/* Whether the text stands near the file's start. */
bool has_mark(Bytes file, const char *mark);

/* A ZIP or gzip file. */
bool is_packed(Bytes file);

bool is_ply(Bytes file);
bool is_off(Bytes file);
bool is_obj(Bytes file);
bool is_json(Bytes file);
bool is_3ds(Bytes file);
bool is_dxf(Bytes file);
bool is_iges(Bytes file);
bool is_pcd(Bytes file);
bool is_pnm(Bytes file);
bool is_pfm(Bytes file);
bool is_tiff(Bytes file);
bool is_webp(Bytes file);
bool is_heif(Bytes file);
bool is_bmp(Bytes file);

/* Binary STL has no sign. It is known by its size, or less surely by its first facets. */
bool is_whole_binary_stl(Bytes file);
bool resembles_binary_stl(Bytes file);
bool is_text_stl(Bytes file);
bool is_stl(Bytes file);

/* Rows of numbers have no sign, and may follow any title. So any text may be XYZ. */
bool resembles_xyz(Bytes file);

/* The readers share what follows. */

/* Takes OFF's keyword, and gives the letters before "OFF". ModelNet glues the counts to it. */
bool take_off_keyword(Scanner *scanner, Bytes *prefix);

/* Takes the "P5" or the like that opens a Netpbm file, and returns its second character, or 0. */
uint8_t take_netpbm_magic(Scanner *scanner);

#define STL_HEADER_BYTES 84 /* a text of 80, and the number of facets */
#define STL_FACET_BYTES 50  /* a normal and three corners as floats, and two spare bytes */

static inline size_t
stl_promised_facets(Bytes file)
{
	uint32_t count;

	memcpy(&count, file.data + STL_HEADER_BYTES - sizeof(count), sizeof(count));
	return count;
}

static inline void
stl_facet_corners(Bytes file, size_t facet, double corners[9])
{
	float values[9];

	memcpy(values, file.data + STL_HEADER_BYTES + STL_FACET_BYTES * facet + 3 * sizeof(float),
		   sizeof(values));
	for (int i = 0; i < 9; i++)
		corners[i] = values[i];
}
