#include "client/common/kind.h"

#include "client/common/text.h"

const Kind kinds[] = {
	{"mesh", HOLDS_MESH, "mesh", "meshes", "mesh_read", "mesh_write", "stl", .takes_format = true,
	 .takes_json = true, .has_thumbnail = true},
	{"depth", HOLDS_DEPTH, "depth_image", "depth_images", "depth_read", "depth_write", "png",
	 .takes_format = true, .has_thumbnail = true},
	{"photo", HOLDS_PHOTO, "photo", "photos", "photo_read", "photo_write", "png"},
	{"cloud", HOLDS_CLOUD, "point_cloud", "point_clouds", "cloud_read", "cloud_write", "ply",
	 .takes_format = true, .takes_json = true, .has_thumbnail = true},
	{0},
};

const Kind *
kind_named(const char *name)
{
	for (const Kind *kind = kinds; kind->name; kind++)
		if (strcmp(name, kind->name) == 0)
			return kind;
	return NULL;
}

size_t
unpacked_length(const char *name)
{
	return strlen(name) - (ends_with(name, ".gz") ? strlen(".gz") : 0);
}

const Format *
format_of_kind(const Kind *kind, const char *name)
{
	char *inner = text_of("%.*s", (int) unpacked_length(name), name);
	const Format *format = format_of_file_name(kind->content, inner);

	free(inner);
	return format;
}
