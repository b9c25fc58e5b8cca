#include "importer/mesh/3mf_settings.h"

#include "importer/common/directory.h"
#include "importer/mesh/xml.h"

#include <jansson.h>

#define FORMAT "3MF"
#define PRUSA_3_PATH "Metadata/PrusaSlicer3_project.json"

typedef struct Parser
{
	ObjectSettings *first, *object;
	Volume *volume;
} Parser;

static void
add_object(Parser *parser, const char *id)
{
	ObjectSettings object = {copy_text(id), .next = parser->first};

	parser->first = parser->object = mem_copy(&object, 1, sizeof(object));
	parser->volume = NULL;
}

static Volume *
add_part(ObjectSettings *object, const char *id)
{
	object->ids =
		mem_grow(object->ids, &object->id_capacity, object->parts.count + 1, sizeof(char *));
	object->ids[object->parts.count] = copy_text(id);
	return add_volume(&object->parts);
}

static void
start_volume(Parser *parser, const char **attributes)
{
	ObjectSettings *object = parser->object;
	const char *first = xml_attribute(attributes, "firstid"), *id = xml_attribute(attributes, "id");

	if (first)
	{
		size_t end =
			(size_t) xml_count(xml_attribute(attributes, "lastid"), FORMAT, "a triangle's number") +
			1;

		parser->volume = add_volume(&object->ranges);
		parser->volume->first = xml_count(first, FORMAT, "a triangle's number");
		parser->volume->count = end - MIN(parser->volume->first, end);
	}
	else
		parser->volume = add_part(object, id ? id : "");
	describe_volume(parser->volume, "volume_type", xml_attribute(attributes, "subtype"));
}

static void
on_start(void *arg, const char *name, const char **attributes)
{
	Parser *parser = arg;
	const char *key = xml_attribute(attributes, "key"), *value = xml_attribute(attributes, "value");

	if (strcmp(name, "object") == 0 && xml_attribute(attributes, "id"))
		add_object(parser, xml_attribute(attributes, "id"));
	else if (!parser->object)
		return;
	else if (strcmp(name, "volume") == 0 || strcmp(name, "part") == 0)
		start_volume(parser, attributes);
	else if (strcmp(name, "metadata") != 0 || !key || !value)
		return;
	else if (parser->volume)
		describe_volume(parser->volume, key, xml_own_bytes(value));
	else if (strcmp(key, "name") == 0)
		parser->object->name = xml_own_bytes(value);
}

static void
on_end(void *arg, const char *name)
{
	Parser *parser = arg;

	if (strcmp(name, "object") == 0)
		parser->object = NULL;
	else if (strcmp(name, "volume") == 0 || strcmp(name, "part") == 0)
		parser->volume = NULL;
}

static const char *
json_id(const json_t *item)
{
	return text_printf("%.0f", json_number_value(json_object_get(item, "id")));
}

/* PrusaSlicer 3 has {"objects": [{"id": 3, "volumes": [{"id": 1, "type": "ModelPart"}]}]}. */
static void
read_json(Parser *parser, Bytes text)
{
	json_error_t error;

	/* Jansson would look for its seed in a file. */
	json_object_seed(1);

	json_t *root = json_loadb((const char *) text.data, text.size, JSON_DECODE_INT_AS_REAL, &error);
	const json_t *object, *volume;
	size_t i, k;

	if (!root)
		fail(BAD_DATA, FORMAT " file is malformed: %s in line %d of " PRUSA_3_PATH, error.text,
			 error.line);
	json_array_foreach(json_object_get(root, "objects"), i, object)
	{
		add_object(parser, json_id(object));
		json_array_foreach(json_object_get(object, "volumes"), k, volume)
			describe_volume(add_part(parser->object, json_id(volume)), "volume_type",
							json_string_value(json_object_get(volume, "type")));
	}
	json_decref(root);
}

ObjectSettings *
read_3mf_settings(Archive *archive)
{
	static const char *const paths[] = {"Metadata/model_settings.config",
										"Metadata/Slic3r_PE_model.config"};
	Parser parser = {0};

	for (size_t i = 0; !parser.first && i < COUNT_OF(paths); i++)
		if (archive_find(archive, paths[i]))
			xml_stream_member(archive, paths[i],
							  &(XmlHandlers){FORMAT, ANY_BYTES, on_start, on_end, .arg = &parser});
	if (!parser.first && archive_find(archive, PRUSA_3_PATH))
		read_json(&parser, archive_unpack(archive, PRUSA_3_PATH));
	return parser.first;
}
