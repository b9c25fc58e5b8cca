#include "importer/mesh/gltf_data.h"

#include "importer/common/scene.h"

#include <resolv.h>

size_t
gltf_whole(const json_t *value, const char *name)
{
	double number = json_number_value(value);

	if (!json_is_number(value) || number < 0 || number > UINT32_MAX || number != floor(number))
		fail(BAD_DATA, "invalid glTF file: a value for \"%s\" is missing or is no whole number",
			 name);
	return (size_t) number;
}

json_t *
gltf_item(const Gltf *gltf, const char *array, const json_t *index)
{
	json_t *item = json_array_get(json_object_get(gltf->root, array), gltf_whole(index, array));

	if (!json_is_object(item))
		fail(BAD_DATA, "invalid glTF file: \"%s\" has no item %zu", array,
			 gltf_whole(index, array));
	return item;
}

size_t
gltf_count(const json_t *object, const char *key, size_t fallback)
{
	const json_t *value = json_object_get(object, key);

	return value ? gltf_whole(value, key) : fallback;
}

const json_t *
gltf_array(const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);

	if (array && !json_is_array(array))
		fail(BAD_DATA, "invalid glTF file: \"%s\" is not an array", key);
	return array;
}

const json_t *
gltf_extension(const json_t *object, const char *name)
{
	return json_object_get(json_object_get(object, "extensions"), name);
}

void
gltf_spend(Gltf *gltf, size_t count)
{
	gltf->spent += count;
	check_copies(gltf->request, gltf->spent, "glTF");
}

void
gltf_check_extension(const char *name)
{
	static const char *const harmless[] = {"quantization", "gpu_instancing", "material",  "texture",
										   "light",        "technique",      "animation", "xmp",
										   "draco"};

	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		if (strstr(name, harmless[i]))
			return;
	fail_hint(UNSUPPORTED, "Export it again, uncompressed.",
			  "glTF file needs the extension %.60s, which is not supported", name);
}

static Bytes
buffer_at(const Request *request, const char *uri)
{
	if (strncmp(uri, "data:", 5) != 0)
		return archive_unpack(request->archive,
							  companion_path(request, request->path, uri_path(uri)));

	const char *digits = strstr(uri, ";base64,");
	size_t room = strlen(uri);
	uint8_t *data = mem_alloc(room, 1);
	int size = digits ? b64_pton(digits + strlen(";base64,"), data, room) : -1;

	if (size < 0)
		fail(BAD_DATA, "invalid glTF file: an embedded buffer is not valid base64");
	return (Bytes){data, (size_t) size};
}

Bytes
gltf_view(Gltf *gltf, const json_t *index)
{
	const json_t *view = gltf_item(gltf, "bufferViews", index);
	const json_t *number = json_object_get(view, "buffer");
	const char *uri = json_string_value(json_object_get(gltf_item(gltf, "buffers", number), "uri"));
	Bytes *buffer = &gltf->buffers[gltf_whole(number, "buffer")];
	size_t offset = gltf_count(view, "byteOffset", 0), size = gltf_count(view, "byteLength", 0);

	if (!buffer->data)
		*buffer = uri                       ? buffer_at(gltf->request, uri)
				  : buffer == gltf->buffers ? gltf->chunk
											: (Bytes){0};
	if (!buffer->data || offset + size > buffer->size)
		fail(BAD_DATA,
			 "glTF file is truncated or invalid: a view reaches past the end of its buffer");
	return (Bytes){buffer->data + offset, size};
}

static size_t
type_size(size_t type)
{
	if (type < GL_BYTE || type > GL_FLOAT)
		fail(BAD_DATA, "invalid glTF file: unknown component type %zu", type);
	return type <= GL_UNSIGNED_BYTE ? 1 : type <= GL_UNSIGNED_SHORT ? 2 : 4;
}

/* `place` names a view, and an offset in it. */
static Accessor
rows_at(Gltf *gltf, const json_t *place, size_t count, size_t type, int width)
{
	const json_t *view = gltf_item(gltf, "bufferViews", json_object_get(place, "bufferView"));
	Bytes bytes = gltf_view(gltf, json_object_get(place, "bufferView"));
	size_t row = type_size(type) * width, offset = gltf_count(place, "byteOffset", 0);
	size_t stride = MAX(gltf_count(view, "byteStride", 0), row);

	if (offset > bytes.size || (count > 0 && offset + (count - 1) * stride + row > bytes.size))
		fail(BAD_DATA, "invalid glTF file: an accessor reaches past the end of its view");
	return (Accessor){bytes.data + offset, count, stride, (int) type};
}

static void
apply_sparse(Gltf *gltf, const json_t *sparse, Accessor *accessor, int width)
{
	const json_t *indices = json_object_get(sparse, "indices");
	size_t count = gltf_count(sparse, "count", 0), row = type_size(accessor->type) * width;
	Accessor places = rows_at(gltf, indices, count, gltf_count(indices, "componentType", 0), 1);
	Accessor values =
		rows_at(gltf, json_object_get(sparse, "values"), count, accessor->type, width);

	gltf_spend(gltf, accessor->count + count);

	uint8_t *copy = scratch_zero(accessor->count, row);

	for (size_t i = 0; accessor->data && i < accessor->count; i++)
		memcpy(copy + i * row, accessor->data + i * accessor->stride, row);
	for (size_t i = 0; i < count; i++)
	{
		double place = accessor_value(&places, i, 0);

		if (!(place >= 0 && place < (double) accessor->count))
			fail(BAD_DATA, "invalid glTF file: a sparse accessor has an index out of range");
		memcpy(copy + (size_t) place * row, values.data + i * values.stride, row);
	}
	accessor->data = copy;
	accessor->stride = row;
}

Accessor
gltf_accessor(Gltf *gltf, const json_t *index, int width)
{
	static const char *const shapes[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
	const json_t *json = gltf_item(gltf, "accessors", index),
				 *sparse = json_object_get(json, "sparse");
	const char *shape = json_string_value(json_object_get(json, "type"));
	size_t count = gltf_count(json, "count", 0), type = gltf_count(json, "componentType", 0);
	Accessor accessor = {.count = count, .type = (int) type};

	if (!shape || strcmp(shape, shapes[width]) != 0)
		fail(BAD_DATA, "invalid glTF file: an accessor is not of the type %s", shapes[width]);
	mesh_check_counts(count, 0);
	if (json_object_get(json, "bufferView") || !sparse)
		accessor = rows_at(gltf, json, count, type, width);
	if (sparse)
		apply_sparse(gltf, sparse, &accessor, width);
	accessor.normalised = json_is_true(json_object_get(json, "normalized"));
	return accessor;
}

double
accessor_value(const Accessor *accessor, size_t row, int column)
{
	size_t size = type_size(accessor->type);
	uint32_t bits = 0;
	float real;

	memcpy(&bits, accessor->data + row * accessor->stride + column * size, size);
	memcpy(&real, &bits, sizeof(real));
	if (accessor->type == GL_FLOAT)
		return real;

	bool has_sign = accessor->type % 2 == 0;
	double range = (double) ((uint64_t) 1 << 8 * size);
	double value = has_sign && bits >= range / 2 ? bits - range : bits;

	return accessor->normalised ? MAX(value / ((has_sign ? range / 2 : range) - 1), -1) : value;
}

void
accessor_row(const Accessor *accessor, size_t row, int width, double *out)
{
	for (int column = 0; column < width; column++)
		out[column] = accessor_value(accessor, row, column);
}
