/* COLLADA, in doubles and in the file's own unit and axes. A skinned mesh is in its bind pose. */
#include "importer/mesh/readers.h"
#include "importer/common/scene.h"
#include "importer/mesh/xml_tree.h"
#include "importer/solid/holes.h"

#define FORMAT "COLLADA"

#define EACH_CHILD(child, parent)                                                                  \
	for (Element *child = (parent)->first_child; child; child = child->next)

typedef struct Document
{
	const Request *request;
	Directory by_id;
	size_t vertices; /* read so far: many geometries may read one list */
} Document;

static const char *
attribute(const Element *element, const char *name)
{
	return element ? xml_attribute(element->attributes, name) : NULL;
}

static size_t
count_attribute(const Element *element, const char *name, size_t fallback)
{
	Scanner scanner = xml_scanner(attribute(element, name), FORMAT);

	return scan_more(&scanner) ? scan_count(&scanner, "a whole number") : fallback;
}

/* The element of this kind that a URL names, or NULL. */
static Element *
find(Document *document, const char *kind, const char *url)
{
	if (url && url[0] != '#' && strchr(url, '#'))
		fail_hint(UNSUPPORTED, "Export the scene as one file.",
				  FORMAT " file refers to the outside file \"%.100s\"", url);
	return url ? *directory_item(&document->by_id, kind, url + (url[0] == '#')) : NULL;
}

static Element *
follow(Document *document, const char *kind, const char *url)
{
	Element *element = find(document, kind, url);

	if (!element)
		fail(BAD_DATA, "invalid " FORMAT " file: it has no <%s> for the reference \"%.100s\"", kind,
			 url ? url : "");
	return element;
}

static const Element *
find_input(const Element *parent, const char *semantic)
{
	for (const Element *input = xml_child(parent, "input"); input; input = input->next)
		if (attribute(input, "semantic") && strcmp(attribute(input, "semantic"), semantic) == 0)
			return input;
	return NULL;
}

/* Where x, y and z are in a row: a <param> with no name stands for a number to pass over. */
static void
find_columns(const Element *accessor, size_t columns[3])
{
	size_t named = 0, column = 0;

	for (const Element *param = xml_child(accessor, "param"); param && named < 3;
		 param = param->next)
		if (attribute(param, "name") && attribute(param, "name")[0])
			columns[named++] = column++;
		else
			column++;

	/* Some programs name none. */
	for (size_t axis = 0; named < 3 && axis < 3; axis++)
		columns[axis] = axis;
}

static const Element *
numbers_of(Document *document, const Element *source, const Element *accessor)
{
	const Element *own = xml_child(source, "float_array");
	const char *url = attribute(accessor, "source");

	/* Ids are sometimes wrong or used twice, so a source's own array comes first. */
	own = own ? own : xml_child(source, "int_array");
	own = own ? own : find(document, "int_array", url);
	return own ? own : follow(document, "float_array", url);
}

/* Here and below the lists themselves say how long they are: "count" attributes are often wrong. */
static void
read_positions(Document *document, const Element *mesh, MeshBuilder *builder)
{
	const Element *input = find_input(xml_child(mesh, "vertices"), "POSITION");
	const Element *source = follow(document, "source", attribute(input, "source"));
	const Element *accessor = xml_child(xml_child(source, "technique_common"), "accessor");
	Scanner scanner = xml_scanner(xml_text(&numbers_of(document, source, accessor)->text), FORMAT);
	size_t stride = count_attribute(accessor, "stride", 3);
	size_t skip = count_attribute(accessor, "offset", 0), columns[3], axis = 0, numbers = 0;
	double vertex[3];

	find_columns(accessor, columns);
	if (stride <= columns[2])
		fail(BAD_DATA, "invalid " FORMAT " file: its positions have fewer than three coordinates");
	for (size_t next = skip + columns[0]; scan_next_line(&scanner); numbers++)
	{
		if (numbers != next)
		{
			scan_skip_word(&scanner);
			continue;
		}
		vertex[axis++] = scan_number(&scanner);
		if (axis == 3)
		{
			memcpy(builder_vertex(builder), vertex, sizeof(vertex));
			axis = 0;
		}
		next = skip + builder->vertex_count * stride + columns[axis];
	}
	if (axis != 0 && builder->vertex_count < count_attribute(accessor, "count", SIZE_MAX))
		fail(BAD_DATA, "invalid " FORMAT " file: a list of positions ends within a vertex");
	document->vertices += numbers / 3;
	check_copies(document->request, document->vertices, FORMAT);
}

/* A <p> lists, for each corner, one index for each input. */
typedef struct Corners
{
	Scanner scanner;
	size_t stride, offset;
} Corners;

static uint32_t
next_corner(Corners *corners)
{
	uint32_t vertex = 0;

	for (size_t i = 0; i < corners->stride; i++)
	{
		(void) scan_next_line(&corners->scanner);
		if (i == corners->offset)
			vertex = scan_count(&corners->scanner, "a vertex index");
		else
			(void) scan_number(&corners->scanner);
	}
	return vertex;
}

static void
read_polygon(Corners *corners, uint32_t count, MeshBuilder *builder)
{
	Face face = {0};

	while (face.corners < count)
		builder_corner(builder, &face, next_corner(corners));
	builder_close(builder, &face);
}

static void
read_list(const Element *primitive, Corners *corners, Scanner *sizes, MeshBuilder *builder)
{
	Face face = {0};

	while (scan_next_line(&corners->scanner))
		if (element_is(primitive, "triangles"))
			read_polygon(corners, 3, builder);
		else if (element_is(primitive, "polylist"))
		{
			(void) scan_next_line(sizes);
			read_polygon(corners, scan_count(sizes, "the number of a face's corners"), builder);
		}
		else if (element_is(primitive, "tristrips"))
			builder_strip(builder, &face, next_corner(corners));
		else
			builder_corner(builder, &face, next_corner(corners));
	if (element_is(primitive, "polygons"))
		builder_close(builder, &face);
}

/* A <ph> has a <p> for the outline, and then an <h> for each hole. */
static void
read_holed_polygon(const Element *polygon, Corners *corners, MeshBuilder *builder)
{
	ScratchMark mark = scratch_mark();
	size_t count = 0;

	EACH_CHILD(child, polygon)
		count++;

	Ring *rings = scratch_zero(count + 1, sizeof(Ring)), *ring = rings;

	EACH_CHILD(child, polygon)
	{
		uint32_t *vertices = scratch_alloc(child->text.size / 2 + 1, sizeof(uint32_t));

		corners->scanner = xml_scanner(xml_text(&child->text), FORMAT);
		while (scan_next_line(&corners->scanner))
		{
			uint32_t vertex = vertices[ring->count++] = next_corner(corners);

			if (vertex >= builder->vertex_count)
				fail(BAD_DATA,
					 "invalid " FORMAT " file: a face has a vertex index that is out of range");
		}
		ring++->vertices = vertices;
	}
	builder_face_with_holes(builder, rings, count);
	scratch_release(mark);
}

static void
read_primitive(const Element *primitive, MeshBuilder *builder)
{
	const Element *vcount = xml_child(primitive, "vcount");
	Scanner sizes = xml_scanner(vcount ? xml_text(&vcount->text) : NULL, FORMAT);
	Corners corners = {.offset = count_attribute(find_input(primitive, "VERTEX"), "offset", 0)};

	corners.stride = corners.offset + 1;
	EACH_CHILD(child, primitive)
		if (element_is(child, "input"))
			corners.stride = MAX(corners.stride, count_attribute(child, "offset", 0) + 1);
		else if (element_is(child, "ph"))
			read_holed_polygon(child, &corners, builder);
		else if (element_is(child, "p"))
		{
			corners.scanner = xml_scanner(xml_text(&child->text), FORMAT);
			read_list(primitive, &corners, &sizes, builder);
		}
	if (scan_next_line(&sizes))
		fail(BAD_DATA, "invalid " FORMAT " file: a <polylist> has fewer corners than it promises");
}

static void
read_geometry(Document *document, const Element *geometry, MeshBuilder *builder)
{
	static const char *const kinds[] = {"triangles", "polylist", "polygons", "trifans",
										"tristrips"};
	const Element *mesh = xml_child(geometry, "mesh");

	if (xml_child(geometry, "brep"))
		fail_hint(UNSUPPORTED, "Export it as a polygon mesh.",
				  FORMAT " file has B-rep geometry, which is not supported");
	if (!mesh)
		return;
	EACH_CHILD(child, mesh)
		for (size_t i = 0; i < COUNT_OF(kinds); i++)
			if (element_is(child, kinds[i]) && (xml_child(child, "p") || xml_child(child, "ph")))
			{
				if (builder->vertex_count == 0)
					read_positions(document, mesh, builder);
				read_primitive(child, builder);
			}
}

static Affine
read_matrix(const Element *element)
{
	double numbers[16];
	Affine map;

	xml_numbers(xml_text(&element->text), FORMAT, numbers, 16);
	memcpy(map.m, numbers, sizeof(map.m));
	return map;
}

/* The identity for an element that is no transform. */
static Affine
read_transform(const Element *element)
{
	double move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};

	if (element_is(element, "matrix"))
		return read_matrix(element);
	if (element_is(element, "translate"))
		xml_numbers(xml_text(&element->text), FORMAT, move, 3);
	else if (element_is(element, "scale"))
		xml_numbers(xml_text(&element->text), FORMAT, scale, 3);
	else if (element_is(element, "rotate"))
	{
		xml_numbers(xml_text(&element->text), FORMAT, turn, 4);

		double half = turn[3] * M_PI / 360, length = hypot(hypot(turn[0], turn[1]), turn[2]);

		for (int axis = 0; axis < 3; axis++)
			turn[axis] *= sin(half);
		turn[3] = cos(half) * length;
	}
	return affine_from_parts(move, turn, scale);
}

static Node *node_of(Document *document, Element *element, int depth);

static void
read_controller(Document *document, const Element *controller, Node *node, int depth)
{
	const Element *skin = xml_child(controller, "skin"),
				  *bind = xml_child(skin, "bind_shape_matrix");
	const char *url = attribute(skin ? skin : xml_child(controller, "morph"), "source");
	Element *inner = find(document, "controller", url);

	add_instance(node,
				 node_of(document, inner ? inner : follow(document, "geometry", url), depth + 1),
				 bind ? read_matrix(bind) : IDENTITY_AFFINE);
}

static bool
is_instance(const Element *element)
{
	return element_is(element, "node") || element_is(element, "instance_node") ||
		   element_is(element, "instance_geometry") || element_is(element, "instance_controller");
}

/* Some programs write a geometry for each material, so those that a node holds are one part. */
static void
group_geometries(Node *node, const Element *element)
{
	Node *group = new_node();
	size_t i = 0, kept = 0;

	group->is_one_part = true;
	EACH_CHILD(child, element)
		if (element_is(child, "instance_geometry"))
			add_instance(group, node->instances[i++].node, IDENTITY_AFFINE);
		else if (is_instance(child))
			node->instances[kept++] = node->instances[i++];
	node->instances[kept].node = group;
	node->instance_count = kept + 1;
}

static void
read_node(Document *document, const Element *element, Node *node, int depth)
{
	Affine map = IDENTITY_AFFINE;
	size_t geometries = 0;

	EACH_CHILD(child, element)
	{
		Affine step = read_transform(child);

		map = affine_product(&map, &step);
	}
	EACH_CHILD(child, element)
		if (element_is(child, "node"))
			add_instance(node, node_of(document, child, depth + 1), map);
		else if (is_instance(child))
		{
			Element *target =
				follow(document, child->name + strlen("instance_"), attribute(child, "url"));

			add_instance(node, node_of(document, target, depth + 1), map);
			geometries += element_is(target, "geometry");
		}
	if (geometries > 1 && document->request->options.parts)
		group_geometries(node, element);
	if (node->instance_count > 0 && (xml_child(element, "lookat") || xml_child(element, "skew")))
		fail_hint(UNSUPPORTED, "Export it with transforms as matrices.",
				  FORMAT " file has a <lookat> or <skew> transform, which is not supported");
}

static Node *
node_of(Document *document, Element *element, int depth)
{
	if (element->made)
		return element->made;
	check_nesting(depth, FORMAT);

	Node *node = element->made = new_node();

	if (element_is(element, "geometry") || element_is(element, "node"))
		node->name = xml_own_bytes(attribute(element, "name"));
	if (element_is(element, "geometry"))
		read_geometry(document, element, &node->geometry);
	else if (element_is(element, "controller"))
		read_controller(document, element, node, depth);
	else
		read_node(document, element, node, depth);
	return node;
}

Reply
import_collada(const Request *request)
{
	Document document = {request};
	const Element *root = xml_tree(request, FORMAT, &document.by_id);
	const char *unit = attribute(xml_child(xml_child(root, "asset"), "unit"), "meter");
	const Element *library = xml_child(root, "library_geometries");
	Element *scene =
		find(&document, "visual_scene",
			 attribute(xml_child(xml_child(root, "scene"), "instance_visual_scene"), "url"));
	double metres = 1;

	if (!element_is(root, "COLLADA"))
		fail(BAD_DATA, "invalid " FORMAT " file: its root element is <%.40s>", root->name);
	if (unit)
		xml_numbers(unit, FORMAT, &metres, 1);
	scene = scene ? scene : xml_child(xml_child(root, "library_visual_scenes"), "visual_scene");

	Node *top = scene ? node_of(&document, scene, 0) : new_node();

	if (!scene && library)
		EACH_CHILD(child, library)
			add_instance(top, node_of(&document, child, 1), IDENTITY_AFFINE);
	return encode_scene(request, top, FORMAT, metres);
}
