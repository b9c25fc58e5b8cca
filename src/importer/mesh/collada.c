/* COLLADA, in doubles and in the file's own unit and axes. A skinned mesh is in its bind pose. */
#include "importer/mesh/readers.h"
#include "importer/common/scene.h"
#include "importer/mesh/xml_tree.h"

#define FORMAT "COLLADA"

#define EACH_CHILD(child, parent)                                                                  \
	for (Element *child = (parent)->first_child; child; child = child->next)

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
find(Directory *by_id, const char *kind, const char *url)
{
	if (url && url[0] != '#' && strchr(url, '#'))
		fail_hint(UNSUPPORTED, "Export the scene as one file.",
				  FORMAT " file refers to the outside file \"%.100s\"", url);
	return url ? *directory_item(by_id, kind, url + (url[0] == '#')) : NULL;
}

static Element *
follow(Directory *by_id, const char *kind, const char *url)
{
	Element *element = find(by_id, kind, url);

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

/* Here and below the lists themselves say how long they are: "count" attributes are often wrong. */
static void
read_positions(Directory *by_id, const Element *mesh, MeshBuilder *builder)
{
	const Element *input = find_input(xml_child(mesh, "vertices"), "POSITION");
	const Element *source = follow(by_id, "source", attribute(input, "source"));
	const Element *accessor = xml_child(xml_child(source, "technique_common"), "accessor");
	const Element *array = xml_child(source, "float_array");
	size_t stride = count_attribute(accessor, "stride", 3);
	size_t skip = count_attribute(accessor, "offset", 0);
	double *vertex = NULL;

	array = array ? array : follow(by_id, "float_array", attribute(accessor, "source"));
	if (stride < 3)
		fail(BAD_DATA, "invalid " FORMAT " file: its positions have fewer than three coordinates");

	Scanner scanner = xml_scanner(array->text, FORMAT);
	size_t column = 0;

	for (; skip > 0 && scan_next_line(&scanner); skip--)
		scan_skip_word(&scanner);
	for (; scan_next_line(&scanner); column = (column + 1) % stride)
	{
		double value = scan_number(&scanner);

		vertex = column == 0 ? builder_vertex(builder) : vertex;
		if (column < 3)
			vertex[column] = value;
	}
	if (column != 0)
		fail(BAD_DATA, "invalid " FORMAT " file: a list of positions ends within a vertex");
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

static void
read_primitive(const Element *primitive, MeshBuilder *builder)
{
	const Element *vcount = xml_child(primitive, "vcount");
	Scanner sizes = xml_scanner(vcount ? vcount->text : NULL, FORMAT);
	Corners corners = {.offset = count_attribute(find_input(primitive, "VERTEX"), "offset", 0)};

	corners.stride = corners.offset + 1;
	EACH_CHILD(child, primitive)
		if (element_is(child, "input"))
			corners.stride = MAX(corners.stride, count_attribute(child, "offset", 0) + 1);
		else if (element_is(child, "ph"))
			fail_hint(UNSUPPORTED, "Export it with faces triangulated.",
					  FORMAT " file has polygons with holes, which are not supported");
		else if (element_is(child, "p"))
		{
			corners.scanner = xml_scanner(child->text, FORMAT);
			read_list(primitive, &corners, &sizes, builder);
		}
	if (scan_next_line(&sizes))
		fail(BAD_DATA, "invalid " FORMAT " file: a <polylist> has fewer corners than it promises");
}

static void
read_geometry(Directory *by_id, const Element *geometry, MeshBuilder *builder)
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
			if (element_is(child, kinds[i]))
				read_primitive(child, builder);
	if (builder->triangle_count > 0)
		read_positions(by_id, mesh, builder);
}

static Affine
read_matrix(const Element *element)
{
	double numbers[16];
	Affine map;

	xml_numbers(element->text, FORMAT, numbers, 16);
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
		xml_numbers(element->text, FORMAT, move, 3);
	else if (element_is(element, "scale"))
		xml_numbers(element->text, FORMAT, scale, 3);
	else if (element_is(element, "rotate"))
	{
		xml_numbers(element->text, FORMAT, turn, 4);

		double half = turn[3] * M_PI / 360, length = hypot(hypot(turn[0], turn[1]), turn[2]);

		for (int axis = 0; axis < 3; axis++)
			turn[axis] *= sin(half);
		turn[3] = cos(half) * length;
	}
	return affine_from_parts(move, turn, scale);
}

static Node *node_of(Directory *by_id, Element *element, int depth);

static void
read_controller(Directory *by_id, const Element *controller, Node *node, int depth)
{
	const Element *skin = xml_child(controller, "skin"),
				  *bind = xml_child(skin, "bind_shape_matrix");
	const char *url = attribute(skin ? skin : xml_child(controller, "morph"), "source");
	Element *inner = find(by_id, "controller", url);

	add_instance(node, node_of(by_id, inner ? inner : follow(by_id, "geometry", url), depth + 1),
				 bind ? read_matrix(bind) : IDENTITY_AFFINE);
}

static void
read_node(Directory *by_id, const Element *element, Node *node, int depth)
{
	Affine map = IDENTITY_AFFINE;

	EACH_CHILD(child, element)
	{
		Affine step = read_transform(child);

		map = affine_product(&map, &step);
	}
	EACH_CHILD(child, element)
		if (element_is(child, "node"))
			add_instance(node, node_of(by_id, child, depth + 1), map);
		else if (element_is(child, "instance_node") || element_is(child, "instance_geometry") ||
				 element_is(child, "instance_controller"))
		{
			Element *target =
				follow(by_id, child->name + strlen("instance_"), attribute(child, "url"));

			add_instance(node, node_of(by_id, target, depth + 1), map);
		}
	if (node->instance_count > 0 && (xml_child(element, "lookat") || xml_child(element, "skew")))
		fail_hint(UNSUPPORTED, "Export it with transforms as matrices.",
				  FORMAT " file has a <lookat> or <skew> transform, which is not supported");
}

static Node *
node_of(Directory *by_id, Element *element, int depth)
{
	if (element->made)
		return element->made;
	check_nesting(depth, FORMAT);

	Node *node = element->made = new_node();

	if (element_is(element, "geometry"))
		read_geometry(by_id, element, &node->geometry);
	else if (element_is(element, "controller"))
		read_controller(by_id, element, node, depth);
	else
		read_node(by_id, element, node, depth);
	return node;
}

Reply
import_collada(const Request *request)
{
	Directory by_id = {0};
	const Element *root = xml_tree(request->file, FORMAT, &by_id);
	const char *unit = attribute(xml_child(xml_child(root, "asset"), "unit"), "meter");
	const Element *library = xml_child(root, "library_geometries");
	Element *scene =
		find(&by_id, "visual_scene",
			 attribute(xml_child(xml_child(root, "scene"), "instance_visual_scene"), "url"));
	double metres = 1;

	if (!element_is(root, "COLLADA"))
		fail(BAD_DATA, "invalid " FORMAT " file: its root element is <%.40s>", root->name);
	if (unit)
		xml_numbers(unit, FORMAT, &metres, 1);
	scene = scene ? scene : xml_child(xml_child(root, "library_visual_scenes"), "visual_scene");

	Node *top = scene ? node_of(&by_id, scene, 0) : new_node();

	if (!scene && library)
		EACH_CHILD(child, library)
			add_instance(top, node_of(&by_id, child, 1), IDENTITY_AFFINE);
	return encode_scene(request, top, FORMAT, metres);
}
