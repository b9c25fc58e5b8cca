#include "importer/mesh/xml_tree.h"

typedef struct Tree
{
	Element *open;
	Directory *by_id;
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
	Element *element = ((Tree *) arg)->open;

	element->text =
		mem_grow(element->text, &element->text_capacity, element->text_size + text.size + 1, 1);
	memcpy(element->text + element->text_size, text.data, text.size);
	element->text_size += text.size;
	element->text[element->text_size] = '\0';
}

Element *
xml_tree(Bytes document, const char *format, Directory *by_id)
{
	Tree tree = {mem_zero(1, sizeof(Element)), by_id};

	xml_stream_bytes(document, &(XmlHandlers){format, ANY_BYTES, open_element, close_element,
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
