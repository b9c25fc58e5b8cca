/* The table of mesh formats, and the choice among them. */
#include "formats/mesh/files.h"

#include "base/importer.h"
#include "formats/mesh/readers.h"

#define HEAD_BYTES 4096 /* where a format's mark is looked for */

#define CAD_HINT "Export it from a CAD program as STL or 3MF."
#define SCENE_HINT "Export it as GLB, OBJ or STL."
#define IMAGE_HINT "Use depth_read or photo_read for images."

/* One with neither reader nor job is known only so that the error can name it. */
typedef struct Format
{
	const char *name;
	const char *extensions; /* each between spaces */
	const char *magic;      /* its first bytes */
	const char *mark;       /* or text near its start */
	bool (*matches)(Bytes file);
	Mesh (*read)(Bytes file);
	const char *job; /* of the importer */
	const char *hint;
} Format;

static bool is_3ds(Bytes file);
static bool is_json(Bytes file);
static bool is_dxf(Bytes file);
static bool is_iges(Bytes file);

/* Surer signs come first. Of several entries with one extension, the first is its reader. */
static const Format formats[] = {
	{"STL", " stl stla stlb stl-ascii ", .matches = is_whole_binary_stl, .read = read_stl},
	{"PLY", " ply ply-ascii ", .matches = is_ply, .read = read_ply},
	{"OFF", " off coff noff ", .matches = is_off, .read = read_off},
	{"STL", "", .matches = is_text_stl, .read = read_stl},
	{"glTF", " gltf glb vrm ", .magic = "glTF", .matches = is_json, .job = "gltf"},
	{"ZIP", " 3mf zae ", .magic = "PK\3\4", .job = "zip"},
	{"COLLADA", " dae ", .mark = "<COLLADA", .job = "dae"},
	{"AMF", " amf ", .mark = "<amf", .job = "amf"},
	{"FBX", " fbx ", .magic = "Kaydara FBX", .mark = "FBXHeaderExtension", .job = "fbx"},
	{"3DS", " 3ds ", .matches = is_3ds, .job = "3ds"},
	{"DXF", " dxf ", .matches = is_dxf, .job = "dxf"},
	{"X3D", " x3d ", .mark = "<X3D", .job = "x3d"},
	{"LightWave", " lwo lxo ", .magic = "FORM", .job = "lwo"},
	{"DirectX", " x ", .magic = "xof ", .job = "x"},
	{"AC3D", " ac ac3d ", .magic = "AC3D", .job = "ac"},
	{"MilkShape", " ms3d ", .magic = "MS3D", .job = "ms3d"},
	{"ASE", " ase ", .magic = "*3DSMAX_ASCIIEXPORT", .job = "ase"},
	{"STEP", " step stp stpz ifc ", .magic = "ISO-10303-21", .hint = CAD_HINT},
	{"IGES", " iges igs ", .matches = is_iges, .hint = CAD_HINT},
	{"Parasolid", " x_t x_b ", .magic = "**ABCDEFGHIJKLMNOPQRSTUVWXYZ", .hint = CAD_HINT},
	{"Rhino", " 3dm ", .magic = "3D Geometry File Format", .hint = CAD_HINT},
	{"DWG", " dwg ", .magic = "AC10", .hint = CAD_HINT},
	{"JT", " jt ", .hint = CAD_HINT},
	{"SolidWorks", " sldprt sldasm ", .hint = CAD_HINT},
	{"Inventor", " ipt iam ", .hint = CAD_HINT},
	{"CATIA", " catpart catproduct ", .magic = "V5_CFV2", .hint = CAD_HINT},
	{"Fusion", " f3d f3z ", .hint = CAD_HINT},
	{"FreeCAD", " fcstd ", .hint = CAD_HINT},
	{"OpenSCAD", " scad ", .hint = CAD_HINT},
	{"SketchUp", " skp ", .hint = SCENE_HINT},
	{"Blender", " blend ", .magic = "BLENDER", .hint = SCENE_HINT},
	{"VRML", " wrl vrml ", .magic = "#VRML", .hint = SCENE_HINT},
	{"USD", " usd usda usdc usdz ", .magic = "PXR-USDC", .mark = "#usda ", .hint = SCENE_HINT},
	{"Draco", " drc ", .magic = "DRACO", .hint = "Decompress it to PLY or OBJ."},
	{"gzip", "", .magic = "\x1f\x8b\x08", .hint = "Decompress it first."},
	{"PNG", "", .magic = "\x89PNG", .hint = IMAGE_HINT},
	{"JPEG", "", .magic = "\xff\xd8\xff", .hint = IMAGE_HINT},
	{"PDF", "", .magic = "%PDF", .hint = ""},
	{"HTML", "", .mark = "<html", .hint = "A download may have failed."},
	{"Git LFS pointer", "", .magic = "version https://git-lfs", .hint = "Run \"git lfs pull\"."},
	{"OBJ", " obj ", .matches = is_obj, .read = read_obj},
	{"STL", "", .matches = resembles_binary_stl, .read = read_stl},
};

static bool
is_3ds(Bytes file)
{
	/* The main chunk, and in it the version or the editor's chunk. */
	return file.size >= 8 && memcmp(file.data, "MM", 2) == 0 &&
		   (memcmp(file.data + 6, "\2\0", 2) == 0 || memcmp(file.data + 6, "==", 2) == 0);
}

static bool
is_json(Bytes file)
{
	Scanner scanner = scanner_open(file, "JSON");

	return scan_next_line(&scanner) && *scanner.at++ == '{' && scan_next_line(&scanner) &&
		   *scanner.at == '"';
}

/* Lines of group codes and values, with comments under code 999. */
static bool
is_dxf(Bytes file)
{
	Scanner scanner = scanner_open(file, "DXF");
	Bytes code = scan_word(&scanner);

	return (word_is(code, "0") || word_is(code, "999")) &&
		   memmem(file.data, MIN(file.size, HEAD_BYTES), "SECTION", 7);
}

static bool
is_iges(Bytes file)
{
	return file.size > 80 && file.data[72] == 'S' && file.data[79] == '1' &&
		   (file.data[80] == '\n' || file.data[80] == '\r');
}

static bool
has_signs(const Format *format, Bytes file)
{
	size_t magic = format->magic ? strlen(format->magic) : 0;

	/* A mark in a comment of an OBJ file means nothing. */
	return (magic > 0 && file.size >= magic && memcmp(file.data, format->magic, magic) == 0) ||
		   (format->matches && format->matches(file)) ||
		   (format->mark &&
			memmem(file.data, MIN(file.size, HEAD_BYTES), format->mark, strlen(format->mark)) &&
			!is_obj(file));
}

static const Format *
format_by_content(Bytes file)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (has_signs(&formats[i], file))
			return &formats[i];
	return NULL;
}

Bytes
format_extension(const char *format)
{
	const char *dot = strrchr(format, '.'), *start = dot ? dot + 1 : format;

	return (Bytes){(const uint8_t *) start, strlen(start)};
}

bool
has_extension_among(const char *name, const char *extensions)
{
	Bytes extension = format_extension(name);
	char key[16] = " ";

	if (extension.size + 3 > sizeof(key) || memchr(extension.data, ' ', extension.size))
		return false;
	for (size_t i = 0; i < extension.size; i++)
		key[i + 1] =
			(char) (extension.data[i] + ((uint8_t) (extension.data[i] - 'A') < 26 ? 0x20 : 0));
	key[extension.size + 1] = ' ';
	return strstr(extensions, key) != NULL;
}

static const Format *
format_by_name(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (has_extension_among(name, formats[i].extensions))
			return &formats[i];
	return NULL;
}

bool
is_mesh_file_name(const char *name)
{
	return strchr(name, '.') && format_by_name(name);
}

static bool
is_readable(const Format *format)
{
	return format->read || format->job;
}

/* A binary STL may start with anything at all, and AMF files are often zipped. */
static bool
could_be(const Format *named, const Format *seen, Bytes file)
{
	return strcmp(named->name, seen->name) == 0 || has_signs(named, file) ||
		   (seen->matches == resembles_binary_stl && named->job) ||
		   (named->read == read_stl && resembles_binary_stl(file) && !is_readable(seen));
}

static const Format *
choose_format(Bytes file, const char *name)
{
	const Format *named = name ? format_by_name(name) : NULL, *seen = format_by_content(file);

	if (name && !named && !strpbrk(name, "./\\"))
		fail_hint(BAD_ARGUMENT, "Give an extension such as \"stl\", a file name, or NULL.",
				  "unknown mesh format \"%.60s\"", name);
	if (!named && !seen)
		fail_hint(BAD_DATA,
				  "The usual formats are STL, OBJ, PLY, OFF, 3MF, glTF, COLLADA, FBX and 3DS.",
				  "file is not in a known mesh format");
	if (!named || (seen && named->job && strcmp(named->job, "amf") == 0 && seen->job))
		return seen;
	if (!seen || !is_readable(named) || could_be(named, seen, file))
		return named;
	fail_hint(BAD_DATA,
			  is_readable(seen) ? "Leave the format out to go by the content." : seen->hint,
			  "file is in the wrong format: its content is %s, not %.*s", seen->name,
			  (int) format_extension(name).size, format_extension(name).data);
}

Mesh
mesh_read(Bytes file, const char *name)
{
	if (!is_whole_binary_stl(file))
		file = text_in_utf8(file);

	Scanner scanner = scanner_open(file, "mesh");

	if (!scan_next_line(&scanner) && is_text(file))
		fail(BAD_DATA, "mesh file is empty");

	const Format *format = choose_format(file, name);

	if (!is_readable(format))
		fail_hint(UNSUPPORTED, format->hint, "%s files cannot be read as meshes", format->name);
	return format->read ? format->read(file) : mesh_decode(run_importer(format->job, file));
}
