#include "importer/mesh/xml_tree.h"

#include "importer/common/scene.h"

typedef struct Tree
{
	Element *open;
	Directory *by_id;
	const Request *request;
	const char *format;
	size_t allocations;
} Tree;

static void
open_element(void *arg, const char *name, const char **attributes)
{
	Tree *tree = arg;
	Element *element = mem_zero(1, sizeof(Element)), *parent = tree->open;
	const char *id = xml_attribute(attributes, "id");
	size_t count = 0;

	while (attributes[count])
		count++;

	/* Each takes as much memory as three triangles, and a packed file can hold millions. */
	tree->allocations += 4 + count;
	check_copies(tree->request, 3 * tree->allocations, tree->format);
	element->name = copy_text(name);
	element->attributes = mem_zero(count + 1, sizeof(char *));
	for (size_t i = 0; i < count; i++)
		element->attributes[i] = copy_text(attributes[i]);
	element->parent = parent;
	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
	parent->last_child = tree->open = element;
	if (id)
		*directory_item(tree->by_id, name, id) = element;
}

static void
close_element(void *arg, const char *name)
{
	Tree *tree = arg;

	tree->open = tree->open->parent;
}

static void
append_text(void *arg, Bytes text)
{
	xml_append(&((Tree *) arg)->open->text, text);
}

Element *
xml_tree(const Request *request, const char *format, Directory *by_id)
{
	Tree tree = {mem_zero(1, sizeof(Element)), by_id, request, format};

	xml_stream_bytes(request->file, &(XmlHandlers){format, ANY_BYTES, open_element, close_element,
												   append_text, &tree});
	return tree.open->first_child;
}

Element *
xml_child(const Element *parent, const char *name)
{
	Element *child = parent ? parent->first_child : NULL;

	while (child && !element_is(child, name))
		child = child->next;
	return child;
}
