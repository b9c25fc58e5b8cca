#include "importer/mesh/xml.h"

#include "base/host.h"
#include "importer/common/directory.h"
#include "importer/common/scene.h"

#include <expat.h>

#define CHUNK_BYTES (1 << 18)

/* Fills the buffer with the next part of a document, and returns its size: 0 at the end. */
typedef size_t XmlSource(void *source, uint8_t *buffer, size_t room);

typedef struct Stream
{
	XmlSource *read;
	void *source;
	const XmlHandlers *handlers;
	XML_Parser parser;
	int depth;
	bool failed;
	Failure failure;

	/* The event at hand. */
	const char *name, **attributes;
	Bytes text;
} Stream;

static const char *
local_name(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon ? colon + 1 : name;
}

static void
handle_start(void *arg)
{
	Stream *stream = arg;

	check_nesting(++stream->depth, stream->handlers->format);
	if (stream->handlers->start)
		stream->handlers->start(stream->handlers->arg, stream->name, stream->attributes);
}

static void
handle_end(void *arg)
{
	const Stream *stream = arg;

	stream->handlers->end(stream->handlers->arg, stream->name);
}

static void
handle_text(void *arg)
{
	const Stream *stream = arg;

	stream->handlers->text(stream->handlers->arg, stream->text);
}

static void
handle_entity(void *arg)
{
	fail(UNSUPPORTED, "%s file declares XML entities, which are not supported",
		 ((Stream *) arg)->handlers->format);
}

/* A failure must not jump through Expat, so it waits until the parser has stopped. */
static void
handle(Stream *stream, void (*event)(void *))
{
	if (stream->failed || attempt(event, stream, &stream->failure))
		return;
	stream->failed = true;
	(void) XML_StopParser(stream->parser, false);
}

static void
on_start(void *arg, const char *name, const char **attributes)
{
	Stream *stream = arg;

	stream->name = local_name(name);
	stream->attributes = attributes;
	handle(stream, handle_start);
}

static void
on_end(void *arg, const char *name)
{
	Stream *stream = arg;

	stream->depth--;
	stream->name = local_name(name);
	if (stream->handlers->end)
		handle(stream, handle_end);
}

static void
on_text(void *arg, const char *text, int size)
{
	Stream *stream = arg;

	stream->text = (Bytes){(const uint8_t *) text, (size_t) size};
	if (!stream->handlers->wants_text || *stream->handlers->wants_text)
		handle(stream, handle_text);
}

static void
on_entity(void *arg, const char *name, int is_parameter, const char *value, int length,
		  const char *base, const char *system_id, const char *public_id, const char *notation)
{
	handle(arg, handle_entity);
}

static void
parse(void *arg)
{
	Stream *stream = arg;
	XML_Parser parser = stream->parser;

	XML_SetUserData(parser, stream);
	XML_SetElementHandler(parser, on_start, on_end);
	XML_SetCharacterDataHandler(parser, stream->handlers->text ? on_text : NULL);
	XML_SetEntityDeclHandler(parser, on_entity);
	for (size_t size = 1; size > 0;)
	{
		uint8_t *buffer = XML_GetBuffer(parser, CHUNK_BYTES);

		if (!buffer)
			fail(OUT_OF_MEMORY, "out of memory in an XML document");
		size = stream->read(stream->source, buffer, CHUNK_BYTES);

		enum XML_Status status = XML_ParseBuffer(parser, (int) size, size == 0);

		if (stream->failed)
			host_fail(&stream->failure);
		if (status != XML_STATUS_OK)
			fail(BAD_DATA, "%s file is %s: %s in line %lu of its XML", stream->handlers->format,
				 size == 0 ? "truncated" : "malformed", XML_ErrorString(XML_GetErrorCode(parser)),
				 XML_GetCurrentLineNumber(parser));
	}
}

static void
free_parser(void *arg)
{
	XML_ParserFree(((Stream *) arg)->parser);
}

static void
xml_stream(XmlSource *read, void *source, const XmlHandlers *handlers)
{
	Stream stream = {read, source, handlers, XML_ParserCreate(handlers->encoding)};

	if (!stream.parser)
		fail(OUT_OF_MEMORY, "out of memory in an XML document");
	ensure(parse, free_parser, &stream);
}

void
xml_stream_member(Archive *archive, const char *path, const XmlHandlers *handlers)
{
	archive_start(archive, path);
	xml_stream(archive_read, archive, handlers);
}

const char *
xml_attribute(const char *const *attributes, const char *name)
{
	for (; attributes[0]; attributes += 2)
		if (strcmp(local_name(attributes[0]), name) == 0)
			return attributes[1];
	return NULL;
}

Scanner
xml_scanner(const char *text, const char *format)
{
	text = text ? text : "";

	Scanner scanner = scanner_open((Bytes){(const uint8_t *) text, strlen(text)}, format);

	scanner.start = NULL;
	return scanner;
}

void
xml_numbers(const char *text, const char *format, double *numbers, int count)
{
	Scanner scanner = xml_scanner(text, format);

	for (int i = 0; i < count; i++)
	{
		(void) scan_next_line(&scanner);
		numbers[i] = scan_number(&scanner);
	}
	if (scan_next_line(&scanner))
		scanner_expected(&scanner, "the end of a list of numbers");
}

static size_t
read_memory(void *source, uint8_t *buffer, size_t room)
{
	Bytes *rest = source;
	size_t size = MIN(rest->size, room);

	memcpy(buffer, rest->data, size);
	*rest = (Bytes){rest->data + size, rest->size - size};
	return size;
}

/* Expat allows nothing before the declaration, but editors leave blank lines there. */
void
xml_stream_bytes(Bytes document, const XmlHandlers *handlers)
{
	for (; document.size > 0 && document.data[0] <= ' '; document.size--)
		document.data++;
	xml_stream(read_memory, &document, handlers);
}

/* Only a reference such as &#322; gives such a character. */
static bool
is_past_latin_1(const char *text)
{
	while (*text && (uint8_t) *text <= 0xc3)
		text++;
	return *text != '\0';
}

/* Expat gave each byte from 128 up as two of UTF-8, of which the first is C2 or C3. */
char *
xml_own_bytes(const char *text)
{
	char *copy = text ? copy_text(text) : NULL, *out = copy;

	/* A writer that needs those does not write UTF-8, so the text is right as it is. */
	if (!text || is_past_latin_1(text))
		return copy;
	for (const uint8_t *at = (const uint8_t *) text; (*out = (char) *at); at++, out++)
		if ((*at | 1) == 0xc3)
		{
			*out = (char) (*at << 6 | (at[1] & 0x3f));
			at++;
		}
	return copy;
}

void
xml_append(XmlText *text, Bytes more)
{
	text->data = mem_grow(text->data, &text->capacity, text->size + more.size + 1, 1);
	memcpy(text->data + text->size, more.data, more.size);
	text->size += more.size;
	text->data[text->size] = '\0';
}
