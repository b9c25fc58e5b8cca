/* An XML document as a tree of elements. */
#pragma once

#include "importer/common/directory.h"
#include "importer/common/request.h"
#include "importer/mesh/xml.h"

typedef struct Element
{
	const char *name;
	const char **attributes;
	XmlText text;
	struct Element *parent, *first_child, *last_child, *next;
	void *made; /* for the reader's own use */
} Element;

/* Returns the root, and lists the elements that have an "id" under their name and that id. */
Element *xml_tree(const Request *request, const char *format, Directory *by_id);

/* The first child of this name, or NULL. The parent may be NULL too. */
Element *xml_child(const Element *parent, const char *name);

static inline bool
element_is(const Element *element, const char *name)
{
	return strcmp(element->name, name) == 0;
}
