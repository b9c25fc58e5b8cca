/* XML through Expat, as a stream or as a tree. Names lose their namespace prefixes. */
#pragma once

#include "importer/directory.h"
#include "mesh/scanner.h"

/* Fills the buffer with the next part of a document, and returns its size: 0 at the end. */
typedef size_t XmlSource(void *source, uint8_t *buffer, size_t room);

/* An encoding in which all text is valid, for where names are only compared with each other. */
#define ANY_BYTES "ISO-8859-1"

/* Any handler may be NULL. All but `end` may call fail(). */
typedef struct XmlHandlers
{
	const char *format;   /* its name in messages */
	const char *encoding; /* overrides what the document says */
	void (*start)(void *arg, const char *name, const char **attributes);
	void (*end)(void *arg, const char *name);
	void (*text)(void *arg, Bytes text);
	void *arg;
} XmlHandlers;

/* Refuses deep nesting and entity declarations. */
void xml_stream(XmlSource *read, void *source, const XmlHandlers *handlers);
void xml_stream_bytes(Bytes document, const XmlHandlers *handlers);

/* NULL if there is none. */
const char *xml_attribute(const char *const *attributes, const char *name);

/* For the numbers in an attribute or in an element's text. */
Scanner xml_scanner(const char *text, const char *format);

/* Reads exactly this many numbers. */
void xml_numbers(const char *text, const char *format, double *numbers, int count);

typedef struct Element
{
	const char *name;
	const char **attributes;
	char *text;
	size_t text_size, text_capacity;
	struct Element *parent, *first_child, *last_child, *next;
	void *made; /* for the reader's own use */
} Element;

/* Returns the root, and lists the elements that have an "id" under their name and that id. */
Element *xml_tree(Bytes document, const char *format, Directory *by_id);

/* The first child of this name, or NULL. The parent may be NULL too. */
Element *xml_child(const Element *parent, const char *name);

static inline bool
element_is(const Element *element, const char *name)
{
	return strcmp(element->name, name) == 0;
}
