#include "formats/mesh/ply_header.h"

#include "formats/signs.h"

#define MAX_HEADER_LINES 10000 /* of elements and properties */

static PlyType
read_type(Scanner *scanner)
{
	static const char *const names[][2] = {
		[PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
		[PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
		[PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
		[PLY_INT64] = {"int64", "int64"},     [PLY_UINT64] = {"uint64", "uint64"},
		[PLY_FLOAT32] = {"float", "float32"}, [PLY_FLOAT64] = {"double", "float64"}};
	Scanner before = *scanner;
	Bytes word = scan_word(scanner);

	for (size_t type = PLY_INT8; type < COUNT_OF(names); type++)
		if (word_is(word, names[type][0]) || word_is(word, names[type][1]))
			return (PlyType) type;
	scanner_expected(&before, "a type");
}

static PlyRole
role_of(Bytes element, Bytes name, bool list)
{
	if (word_is(element, "vertex") && !list)
		return word_is(name, "x")   ? PLY_X
			   : word_is(name, "y") ? PLY_Y
			   : word_is(name, "z") ? PLY_Z
									: PLY_UNUSED;
	if (!list || !(word_is(name, "vertex_indices") || word_is(name, "vertex_index")))
		return PLY_UNUSED;
	return word_is(element, "face")        ? PLY_POLYGON
		   : word_is(element, "tristrips") ? PLY_STRIPS
										   : PLY_UNUSED;
}

static void
read_property(Scanner *scanner, PlyElement *element, Bytes element_name)
{
	PlyProperty property = {0};
	Scanner ahead = *scanner;
	bool list = word_is(scan_word(&ahead), "list");

	if (list)
	{
		*scanner = ahead;
		property.length_type = read_type(scanner);
	}
	property.type = read_type(scanner);
	property.name = scan_word(scanner);
	property.role = role_of(element_name, property.name, list);
	element->has_lists |= list;
	element->properties = mem_grow(element->properties, &element->property_capacity,
								   element->property_count + 1, sizeof(PlyProperty));
	element->properties[element->property_count++] = property;
}

static void
check_element(const PlyElement *element)
{
	int uses[PLY_UNUSED + 1] = {0};

	for (size_t i = 0; i < element->property_count; i++)
		uses[element->properties[i].role]++;
	if (element->kind == PLY_VERTICES && (uses[PLY_X] != 1 || uses[PLY_Y] != 1 || uses[PLY_Z] != 1))
		fail(BAD_DATA, "invalid PLY file: its vertices need one each of the properties x, y and z");
	if (element->kind == PLY_FACES && uses[PLY_POLYGON] + uses[PLY_STRIPS] != 1)
		fail(BAD_DATA, "PLY file has no faces: they need one list named vertex_indices");
}

static Bytes
read_element(Scanner *scanner, PlyHeader *header)
{
	Bytes name = scan_word(scanner);
	PlyElement element = {.count = scan_count(scanner, "the number of elements")};

	if (word_is(name, "vertex"))
		element.kind = PLY_VERTICES;
	else if (word_is(name, "face") || word_is(name, "tristrips"))
		element.kind = PLY_FACES;
	header->elements = mem_grow(header->elements, &header->element_capacity,
								header->element_count + 1, sizeof(PlyElement));
	header->elements[header->element_count++] = element;
	return name;
}

static void
read_format(Scanner *scanner, PlyHeader *header)
{
	Scanner before = *scanner;
	Bytes word = scan_word(scanner);

	header->big_endian = word_is(word, "binary_big_endian");
	header->binary = header->big_endian || word_is(word, "binary_little_endian");
	if (!header->binary && !word_is(word, "ascii"))
		scanner_expected(&before, "ascii, binary_little_endian or binary_big_endian");
}

/* Binary data may start with the byte LF, so after a CR it counts only if lines have it. */
static void
enter_body(Scanner *scanner, bool lines_end_in_cr)
{
	scan_skip_line(scanner);
	if (!lines_end_in_cr && (scan_peek8(scanner, scanner->at) & 0xffff) == ('\r' | '\n' << 8))
		scanner->at++;
	scanner->at = MIN(scanner->at + 1, scanner->end);
}

PlyHeader
read_ply_header(Scanner *scanner)
{
	PlyHeader header = {0};
	Bytes element_name = {0}, word;
	int lines = 0;

	if (!is_ply((Bytes){scanner->at, (size_t) (scanner->end - scanner->at)}))
		fail(BAD_DATA, "invalid PLY file: it does not start with \"ply\"");
	do
	{
		scan_skip_line(scanner);
		if (!scan_next_line(scanner))
			scanner_expected(scanner, "end_header");

		Scanner before = *scanner;

		word = scan_word(scanner);
		if (!is_text(word))
			scanner_expected(&before, "a keyword or end_header");
		if (word_is(word, "format"))
			read_format(scanner, &header);
		else if (word_is(word, "element"))
			element_name = read_element(scanner, &header);
		else if (word_is(word, "property") && header.element_count > 0)
			read_property(scanner, &header.elements[header.element_count - 1], element_name);
		else
			continue;
		if (++lines > MAX_HEADER_LINES)
			fail(PAST_LIMIT,
				 "PLY header declares more than the limit of %d elements and properties",
				 MAX_HEADER_LINES);
	} while (!word_is(word, "end_header"));

	enter_body(scanner, word.data[-1] == '\r');
	for (size_t i = 0; i < header.element_count; i++)
		if (header.elements[i].count > 0 || header.elements[i].property_count > 0)
			check_element(&header.elements[i]);
		else
			header.elements[i].kind = PLY_OTHER;
	return header;
}
