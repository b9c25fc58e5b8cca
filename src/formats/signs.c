#include "formats/signs.h"

#define HEAD_BYTES 4096 /* where a format's mark is looked for */

static bool
has_at(Bytes file, size_t offset, const char *bytes, size_t size)
{
	return file.size >= offset + size && memcmp(file.data + offset, bytes, size) == 0;
}

bool
has_mark(Bytes file, const char *mark)
{
	return memmem(file.data, MIN(file.size, HEAD_BYTES), mark, strlen(mark)) != NULL;
}

bool
is_packed(Bytes file)
{
	return starts_with(file, ZIP_MAGIC) || starts_with(file, GZIP_MAGIC);
}

bool
is_ply(Bytes file)
{
	Scanner scanner = scanner_open(file, "PLY");

	return scan_next_line(&scanner) && word_is(scan_word(&scanner), "ply");
}

bool
take_off_keyword(Scanner *scanner, Bytes *prefix)
{
	if (!scan_next_line(scanner))
		return false;

	const uint8_t *at = scanner->at;

	while (at < scanner->end && at - scanner->at < 6 && *at && strchr("STCN4stcn", *at))
		at++;
	if (scanner->end - at < 3 || !word_is((Bytes){at, 3}, "off") ||
		scan_peek(scanner, at + 3) > '9')
		return false;
	*prefix = (Bytes){scanner->at, (size_t) (at - scanner->at)};
	scanner->at = at + 3;
	return true;
}

bool
is_off(Bytes file)
{
	Scanner scanner = scanner_open(file, "OFF");
	Bytes prefix;

	return take_off_keyword(&scanner, &prefix);
}

static bool
is_obj_statement(Bytes word)
{
	static const char *const keywords[] = {"v", "vn", "vt", "vp", "f",      "l",     "p",
										   "g", "o",  "s",  "mg", "mtllib", "usemtl"};

	for (size_t i = 0; i < COUNT_OF(keywords); i++)
		if (word_is(word, keywords[i]))
			return true;
	return false;
}

bool
is_obj(Bytes file)
{
	Scanner scanner = scanner_open(file, "OBJ");

	for (int line = 0; line < 8 && scan_next_line(&scanner); line++, scan_skip_line(&scanner))
		if (is_obj_statement(scan_word(&scanner)))
			return is_text((Bytes){file.data, (size_t) (scanner.at - file.data)});
	return false;
}

bool
is_whole_binary_stl(Bytes file)
{
	return file.size >= STL_HEADER_BYTES &&
		   file.size == STL_HEADER_BYTES + STL_FACET_BYTES * stl_promised_facets(file);
}

/* Other data rarely reads as numbers of a sane size, nine after nine. */
bool
resembles_binary_stl(Bytes file)
{
	if (file.size < STL_HEADER_BYTES + STL_FACET_BYTES)
		return false;

	size_t facets = MIN((file.size - STL_HEADER_BYTES) / STL_FACET_BYTES, 8);
	double corners[9], largest = 0;

	for (size_t facet = 0; facet < facets; facet++)
	{
		stl_facet_corners(file, facet, corners);
		for (int i = 0; i < 9; i++)
			largest = fabs(corners[i]) > largest ? fabs(corners[i]) : largest;
	}
	return largest > 1e-9 && largest < 1e9 &&
		   !is_text((Bytes){file.data + STL_HEADER_BYTES, facets * STL_FACET_BYTES});
}

/* A binary file's header may start with "solid" too, but text does not follow. */
bool
is_text_stl(Bytes file)
{
	Scanner scanner = scanner_open(file, "STL");

	scanner_trim(&scanner);
	if (!scan_next_line(&scanner) || scanner.end - scanner.at < 5 ||
		!(word_is((Bytes){scanner.at, 5}, "solid") || word_is((Bytes){scanner.at, 5}, "facet")))
		return false;
	scan_skip_line(&scanner);
	return (scanner.at < scanner.end || is_text(file)) &&
		   is_text((Bytes){scanner.at, MIN((size_t) (scanner.end - scanner.at), 400)}) &&
		   !resembles_binary_stl((Bytes){file.data, (size_t) (scanner.end - file.data)});
}

bool
is_stl(Bytes file)
{
	return is_whole_binary_stl(file) || is_text_stl(file);
}

bool
is_3ds(Bytes file)
{
	/* The main chunk, and in it the version or the editor's chunk. */
	return file.size >= 8 && memcmp(file.data, "MM", 2) == 0 &&
		   (memcmp(file.data + 6, "\2\0", 2) == 0 || memcmp(file.data + 6, "==", 2) == 0);
}

bool
is_json(Bytes file)
{
	Scanner scanner = scanner_open(file, "JSON");

	return scan_next_line(&scanner) && *scanner.at++ == '{' && scan_next_line(&scanner) &&
		   *scanner.at == '"';
}

/* Lines of group codes and values, with comments under code 999. */
bool
is_dxf(Bytes file)
{
	Scanner scanner = scanner_open(file, "DXF");
	Bytes code = scan_word(&scanner);

	return (word_is(code, "0") || word_is(code, "999")) && has_mark(file, "SECTION");
}

/* Records of 80 columns, with or without line ends. The last eight name the section and count its
 * records. */
bool
is_iges(Bytes file)
{
	return file.size >= 160 && (has_at(file, 72, "S      1", 8) || has_at(file, 72, "S0000001", 8));
}

bool
is_pcd(Bytes file)
{
	Scanner scanner =
		scanner_open(text_in_utf8((Bytes){file.data, MIN(file.size, HEAD_BYTES)}), "PCD");

	if (!scan_next_line(&scanner))
		return false;

	Bytes word = scan_word(&scanner);

	/* A Git LFS pointer starts with "version" too. */
	return word_is(word, "fields") ||
		   (word_is(word, "version") && !starts_with(scan_word(&scanner), "http"));
}

uint8_t
take_netpbm_magic(Scanner *scanner)
{
	if (!scan_next_line(scanner) || scanner->end - scanner->at < 3 || *scanner->at != 'P')
		return 0;
	scanner->at += 2;
	return scan_at_word_end(scanner) && is_text((Bytes){scanner->at, 1}) ? scanner->at[-1] : 0;
}

bool
is_pnm(Bytes file)
{
	Scanner scanner = scanner_open(file, "PGM");
	uint8_t magic = take_netpbm_magic(&scanner);

	return magic >= '1' && magic <= '6';
}

bool
is_pfm(Bytes file)
{
	Scanner scanner = scanner_open(file, "PFM");
	uint8_t magic = take_netpbm_magic(&scanner);

	return magic == 'f' || magic == 'F';
}

/* In either byte order; with "+" for "*", it is BigTIFF. */
bool
is_tiff(Bytes file)
{
	return has_at(file, 0, "II*\0", 4) || has_at(file, 0, "MM\0*", 4) ||
		   has_at(file, 0, "II+\0", 4) || has_at(file, 0, "MM\0+", 4);
}

bool
is_webp(Bytes file)
{
	return starts_with(file, "RIFF") && has_at(file, 8, "WEBP", 4);
}

bool
is_heif(Bytes file)
{
	return has_at(file, 4, "ftyp", 4);
}

/* The file's size follows the two letters, and then four reserved bytes. */
bool
is_bmp(Bytes file)
{
	return starts_with(file, "BM") && has_at(file, 6, "\0\0\0\0", 4);
}

bool
resembles_xyz(Bytes file)
{
	return is_text((Bytes){file.data, MIN(file.size, 16)});
}
