#include "formats/table.h"

#include "formats/signs.h"

#define MESH HOLDS_MESH
#define DEPTH HOLDS_DEPTH
#define PHOTO HOLDS_PHOTO
#define CLOUD HOLDS_CLOUD

#define FROM_CAD "Export it from a CAD program as STEP, STL or 3MF."
#define FROM_SCENE "Export it as GLB, OBJ or STL."
#define FROM_PHOTO "Convert it to PNG or JPEG."

/*
 * Where two rows have a file's sign, the first wins. Where two have its extension, the one whose
 * sign it has wins, or else the first.
 */
const Format file_formats[] = {
	/* Meshes that the backend reads. */
	{"stl", "STL", "stl stla stlb", MESH, "stl-ascii", .matches = is_stl,
	 .resembles = resembles_binary_stl, .writes = MESH, .written_as = "stl stl-ascii"},
	{"ply", "PLY", "ply", MESH | CLOUD, "ply-ascii", .matches = is_ply, .writes = MESH | CLOUD,
	 .written_as = "ply ply-ascii"},
	{"off", "OFF", "off coff noff", MESH, .matches = is_off, .writes = MESH, .written_as = "off"},

	/* Meshes that the importer reads. */
	{"gltf", "glTF", "gltf glb vrm", MESH, .magic = "glTF", .matches = is_json, .job = "gltf",
	 .writes = MESH, .written_as = "glb"},
	{"3mf", "3MF or ZIP", "3mf zae zip", MESH, .magic = ZIP_MAGIC, .container = true, .job = "zip",
	 .writes = MESH, .written_as = "3mf"},
	{"gz", "gzip", "gz", MESH, .magic = GZIP_MAGIC, .container = true, .job = "gzip"},
	{"step", "STEP", "step stp stpz p21", MESH, .magic = "ISO-10303-21", .mark = "ISO-10303-21;",
	 .job = "step"},
	{"iges", "IGES", "iges igs", MESH, .matches = is_iges, .job = "iges"},
	{"drc", "Draco", "drc", MESH, .magic = "DRACO", .job = "drc"},
	{"dae", "COLLADA", "dae", MESH, .mark = "<COLLADA", .job = "dae"},
	{"amf", "AMF", "amf", MESH, .mark = "<amf", .job = "amf"},
	{"fbx", "FBX", "fbx", MESH, .magic = "Kaydara FBX", .mark = "FBXHeaderExtension", .job = "fbx"},
	{"3ds", "3DS", "3ds", MESH, .matches = is_3ds, .job = "3ds"},
	{"dxf", "DXF", "dxf", MESH, .magic = "AutoCAD Binary DXF", .matches = is_dxf, .job = "dxf"},
	{"x3d", "X3D", "x3d", MESH, .mark = "<X3D", .job = "x3d"},
	{"lwo", "LightWave", "lwo lxo", MESH, .magic = "FORM", .job = "lwo"},
	{"x", "DirectX", "x", MESH, .magic = "xof ", .job = "x"},
	{"ac", "AC3D", "ac ac3d", MESH, .magic = "AC3D", .job = "ac"},
	{"ms3d", "MilkShape", "ms3d", MESH, .magic = "MS3D", .job = "ms3d"},
	{"ase", "ASE", "ase", MESH, .magic = "*3DSMAX_ASCIIEXPORT", .job = "ase"},

	/* Depth images and photos. */
	{"png", "PNG", "png", DEPTH | PHOTO, .magic = "\x89PNG", .needs_sign = true,
	 .writes = DEPTH | PHOTO},
	{"jpeg", "JPEG", "jpg jpeg jpe jfif", PHOTO, .magic = "\xff\xd8\xff", .needs_sign = true},
	{"npy", "NumPy", "npy", DEPTH | CLOUD, "numpy", .magic = NPY_MAGIC, .needs_sign = true,
	 .writes = DEPTH | CLOUD},
	{"pgm", "PGM", "pgm", DEPTH, "pnm pbm", .matches = is_pnm, .needs_sign = true, .writes = DEPTH},
	{"ppm", "PPM or PGM", "ppm pgm pnm", PHOTO, "pbm", .matches = is_pnm, .needs_sign = true},
	{"pfm", "PFM", "pfm", DEPTH, .matches = is_pfm, .needs_sign = true, .writes = DEPTH},
	{"tiff", "TIFF", "tif tiff", DEPTH, .matches = is_tiff, .needs_sign = true, .job = "tiff"},
	{"tiff", "TIFF", "tif tiff", PHOTO, .matches = is_tiff, .needs_sign = true,
	 .job = "tiff-photo"},
	{"webp", "WebP", "webp", PHOTO, .matches = is_webp, .needs_sign = true, .job = "webp"},
	{"exr", "EXR", "exr", DEPTH, .magic = "\x76\x2f\x31\x01", .needs_sign = true, .job = "exr"},
	{"pcd", "PCD", "pcd", DEPTH | CLOUD, "pcd-ascii", .matches = is_pcd, .needs_sign = true,
	 .writes = CLOUD, .written_as = "pcd pcd-ascii"},
	{"z16", "raw z16", "z16 raw", DEPTH, "bin", .writes = DEPTH},

	/* Point clouds, beside those above. */
	{"xyz", "XYZ", "xyz xyzn xyzrgb pts", CLOUD, "txt csv tsv asc", .resembles = resembles_xyz,
	 .writes = CLOUD, .written_as = "xyz"},

	/* These are known only so that an error can name them. */
	{"ifc", "IFC", "ifc", MESH, .magic = "ISO-10303-21", .mark = "ISO-10303-21;",
	 .refusal = FROM_SCENE},
	{"x_t", "Parasolid", "x_t x_b", MESH, .magic = "**ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	 .refusal = FROM_CAD},
	{"3dm", "Rhino", "3dm", MESH, .magic = "3D Geometry File Format", .refusal = FROM_CAD},
	{"dwg", "DWG", "dwg", MESH, .magic = "AC10", .refusal = FROM_CAD},
	{"jt", "JT", "jt", MESH, .refusal = FROM_CAD},
	{"sldprt", "SolidWorks", "sldprt sldasm", MESH, .packed = true, .refusal = FROM_CAD},
	{"ipt", "Inventor", "ipt iam", MESH, .refusal = FROM_CAD},
	{"catpart", "CATIA", "catpart catproduct", MESH, .magic = "V5_CFV2", .refusal = FROM_CAD},
	{"f3d", "Fusion", "f3d f3z", MESH, .packed = true, .refusal = FROM_CAD},
	{"fcstd", "FreeCAD", "fcstd", MESH, .packed = true, .refusal = FROM_CAD},
	{"scad", "OpenSCAD", "scad", MESH, .refusal = FROM_CAD},
	{"skp", "SketchUp", "skp", MESH, .packed = true, .refusal = FROM_SCENE},
	{"blend", "Blender", "blend", MESH, .magic = "BLENDER", .packed = true, .refusal = FROM_SCENE},
	{"wrl", "VRML", "wrl vrml", MESH, .magic = "#VRML", .packed = true, .refusal = FROM_SCENE},
	{"usd", "USD", "usd usda usdc usdz", MESH, .magic = "PXR-USDC", .mark = "#usda ",
	 .packed = true, .refusal = FROM_SCENE},
	{"npz", "ZIP and .npz", "", DEPTH | CLOUD, "npz", .magic = ZIP_MAGIC,
	 .refusal = "Save the one array with numpy.save(), or unzip the file."},
	{"heif", "HEIF and AVIF", "heic heif avif", PHOTO, .matches = is_heif, .refusal = FROM_PHOTO},
	{"gif", "GIF", "gif", PHOTO, .magic = "GIF8", .refusal = FROM_PHOTO},
	{"bmp", "BMP", "bmp", PHOTO, .matches = is_bmp, .refusal = FROM_PHOTO},
	{"pdf", "PDF", .magic = "%PDF", .refusal = ""},
	{"html", "HTML", .mark = "<html", .refusal = "A download may have failed."},
	{"lfs", "Git LFS pointer", .magic = "version https://git-lfs",
	 .refusal = "Run \"git lfs pull\"."},

	/* OBJ comes last, since a line of another text format can pass for one of its statements. */
	{"obj", "OBJ", "obj", MESH, .matches = is_obj, .writes = MESH},
	{0},
};
