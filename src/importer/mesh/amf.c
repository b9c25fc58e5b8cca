/*
 * AMF (ISO/ASTM 52915): objects of volumes, placed by constellations. Curved triangles stay flat.
 */
#include "importer/common/directory.h"
#include "importer/mesh/readers.h"
#include "importer/mesh/volumes.h"
#include "importer/mesh/xml.h"

#include <strings.h>

#define FORMAT "AMF"

/* An object or a constellation. */
typedef struct Item
{
	Node node;
	const char *id;
	bool defined, placed;
	struct Item *next;
} Item;

typedef struct Placement
{
	Item *item;
	double move[3], turn[3], scale[3];
} Placement;

typedef struct Amf
{
	Slicing slicing;
	Directory items;
	Item *first, **last;
	double metres_per_unit;
	bool in_radians; /* Slic3r and its forks write angles so, against the standard */

	/* Where the parser is. */
	Item *item;
	bool in_object, in_volume;
	Volumes volumes;
	Placement placement;
	const char *metadata_type;
	double numbers[3]; /* of a vertex or a triangle */
	XmlText text;
} Amf;

static Item *
new_item(Amf *amf, const char *id)
{
	Item *item = *amf->last = mem_copy(&(Item){.id = copy_text(id)}, 1, sizeof(Item));

	amf->last = &item->next;
	return item;
}

/* What an instance names: the object of that id, or else a constellation, which may come later. */
static Item *
item_named(Amf *amf, const char *id)
{
	Item **item = (Item **) directory_item(&amf->items, "", id);

	return *item ? *item : (*item = new_item(amf, id));
}

/* Slicers give their one constellation the id 1, whether or not an object has it. */
static void
start_item(Amf *amf, const char *name, const char *id)
{
	amf->in_object = strcmp(name, "object") == 0;
	amf->item = item_named(amf, id ? id : "");
	if (amf->item->defined)
		amf->item = new_item(amf, amf->item->id);
	amf->item->defined = true;
	amf->volumes.count = 0;
	amf->in_volume = false;
}

static void
on_start(void *arg, const char *name, const char **attributes)
{
	Amf *amf = arg;

	amf->text.size = 0;
	if (strcmp(name, "vertex") == 0 || strcmp(name, "triangle") == 0)
		amf->numbers[0] = amf->numbers[1] = amf->numbers[2] = NAN;
	else if (strcmp(name, "amf") == 0 && xml_attribute(attributes, "unit"))
		amf->metres_per_unit = file_unit(xml_attribute(attributes, "unit"), FORMAT);
	else if (strcmp(name, "object") == 0 || strcmp(name, "constellation") == 0)
		start_item(amf, name, xml_attribute(attributes, "id"));
	else if (strcmp(name, "metadata") == 0 && xml_attribute(attributes, "type"))
		amf->metadata_type = copy_text(xml_attribute(attributes, "type"));
	else if (strcmp(name, "volume") == 0 && amf->in_object)
	{
		add_volume(&amf->volumes)->first = amf->item->node.geometry.triangle_count;
		amf->in_volume = true;
	}
	else if (strcmp(name, "instance") == 0 && xml_attribute(attributes, "objectid"))
		amf->placement =
			(Placement){item_named(amf, xml_attribute(attributes, "objectid")), .scale = {1, 1, 1}};
}

static void
on_text(void *arg, Bytes text)
{
	xml_append(&((Amf *) arg)->text, text);
}

static double
number_at_hand(const Amf *amf)
{
	double number;

	xml_numbers(xml_text(&amf->text), FORMAT, &number, 1);
	return number;
}

static void
end_metadata(Amf *amf)
{
	const char *key = amf->metadata_type, *value = xml_text(&amf->text);

	amf->metadata_type = NULL;
	if (!key)
		return;
	key = strcasecmp(key, "name") == 0 ? "name" : key;
	if (amf->in_volume)
		describe_volume(&amf->volumes.items[amf->volumes.count - 1],
						key + (strncmp(key, "slic3r.", 7) == 0 ? 7 : 0), xml_own_bytes(value));
	else if (amf->item && strcmp(key, "name") == 0)
		amf->item->node.name = xml_own_bytes(value);
	else if (!amf->item)
		amf->in_radians |= strcmp(key, "slic3rpe_amf_version") == 0 ||
						   (strcmp(key, "cad") == 0 && strncmp(value, "Slic3r", 6) == 0);
}

static void
end_triangle(Amf *amf)
{
	Face face = {0};

	for (int k = 0; k < 3; k++)
	{
		double index = amf->numbers[k];

		if (!(index >= 0 && index <= UINT32_MAX && index == floor(index)))
			fail(BAD_DATA, "invalid " FORMAT " file: a triangle lacks a valid <v%d>", k + 1);
		builder_corner(&amf->item->node.geometry, &face, (uint32_t) index);
	}
	amf->volumes.items[amf->volumes.count - 1].count++;
}

static void
end_in_object(Amf *amf, const char *name)
{
	if (name[0] >= 'x' && name[0] <= 'z' && !name[1])
		amf->numbers[name[0] - 'x'] = number_at_hand(amf);
	else if (amf->in_volume && name[0] == 'v' && name[1] >= '1' && name[1] <= '3' && !name[2])
		amf->numbers[name[1] - '1'] = number_at_hand(amf);
	else if (strcmp(name, "vertex") == 0)
		memcpy(builder_vertex(&amf->item->node.geometry), amf->numbers, sizeof(amf->numbers));
	else if (amf->in_volume && strcmp(name, "triangle") == 0)
		end_triangle(amf);
	else if (strcmp(name, "volume") == 0)
		amf->in_volume = false;
}

/* It turns about x, then y, then z, and then moves. */
static void
end_instance(Amf *amf)
{
	Placement *placement = &amf->placement;

	for (int axis = 0; amf->in_radians && axis < 3; axis++)
		placement->turn[axis] *= 180 / M_PI;

	Affine map = affine_scaling(placement->scale[0], placement->scale[1], placement->scale[2]);
	Affine turn = euler_rotation(placement->turn, "xyz");

	map = moved_by(affine_product(&turn, &map), placement->move);
	add_instance(&amf->item->node, &placement->item->node, map);
	placement->item->placed = true;
	placement->item = NULL;
}

/* The axis of a name such as "deltax", or -1. */
static int
axis_after(const char *name, const char *start)
{
	size_t size = strlen(start);

	return strncmp(name, start, size) == 0 && name[size] >= 'x' && name[size] <= 'z' &&
				   !name[size + 1]
			   ? name[size] - 'x'
			   : -1;
}

/* Scales and mirrors, whose values are 1 or -1, are the slicers' additions. */
static void
end_in_instance(Amf *amf, const char *name)
{
	if (strcmp(name, "instance") == 0)
		end_instance(amf);
	for (int axis = 0; axis < 3; axis++)
		if (axis_after(name, "delta") == axis)
			amf->placement.move[axis] = number_at_hand(amf);
		else if (axis_after(name, "r") == axis)
			amf->placement.turn[axis] = number_at_hand(amf);
		else if (axis_after(name, "scale") == axis || axis_after(name, "mirror") == axis ||
				 strcmp(name, "scale") == 0)
			amf->placement.scale[axis] *= number_at_hand(amf);
}

static void
on_end(void *arg, const char *name)
{
	Amf *amf = arg;

	if (strcmp(name, "metadata") == 0)
		end_metadata(amf);
	else if (!amf->item)
		return;
	else if (strcmp(name, "object") == 0 || strcmp(name, "constellation") == 0)
	{
		apply_ranges(&amf->slicing, &amf->item->node, &amf->volumes);
		amf->item = NULL;
		amf->in_object = amf->in_volume = false;
	}
	else if (amf->in_object)
		end_in_object(amf, name);
	else if (amf->placement.item)
		end_in_instance(amf, name);
}

Reply
import_amf(const Request *request)
{
	Amf amf = {{request, FORMAT}, .last = &amf.first, .metres_per_unit = 1e-3};
	Node top = {0};

	xml_stream_bytes(request->file,
					 &(XmlHandlers){FORMAT, ANY_BYTES, on_start, on_end, on_text, &amf});
	for (Item *item = amf.first; item; item = item->next)
		if (!item->defined)
			fail(BAD_DATA, "invalid " FORMAT " file: it has no object \"%.40s\"", item->id);
		else if (!item->placed)
			add_instance(&top, &item->node, IDENTITY_AFFINE);
	return encode_scene(request, &top, FORMAT, amf.metres_per_unit);
}
