/* Choosing among the formats of the table, by a file's content and by its name. */
#include "formats/table.h"

#include "formats/signs.h"

#define EACH_FORMAT(format) for (const Format *format = file_formats; (format)->name; (format)++)

/* How messages speak of a content. */
typedef struct Wording
{
	Content content;
	const char *one, *many, *reader;
} Wording;

static const Wording wordings[] = {
	{HOLDS_MESH, "mesh", "meshes", "mesh_read"},
	{HOLDS_DEPTH, "depth image", "depth images", "depth_read"},
	{HOLDS_PHOTO, "photo", "photos", "photo_read"},
	{HOLDS_CLOUD, "point cloud", "point clouds", "cloud_read"},
};

static const Wording *
wording(Content content)
{
	return &wordings[__builtin_ctz(content)];
}

static bool
is_readable(const Format *format, Content content)
{
	return (format->holds & content) && !format->refusal;
}

bool
is_file_name(const char *name)
{
	return strpbrk(name, "./\\") != NULL;
}

/* The word of the list that the name is or ends in, in any letter case. It is empty if none is. */
static Bytes
find_extension(const char *list, const char *name)
{
	const char *dot = strrchr(name, '.'), *extension = dot ? dot + 1 : name;

	for (const char *at = list ? list : ""; *at; at += strspn(at, " "))
	{
		Bytes word = {(const uint8_t *) at, strcspn(at, " ")};

		if (word_is(word, extension))
			return word;
		at += word.size;
	}
	return (Bytes){0};
}

static bool
is_called(const Format *format, Content content, const char *name)
{
	return (format->holds & content) && (find_extension(format->extensions, name).size > 0 ||
										 find_extension(format->aliases, name).size > 0);
}

const Format *
format_named(Content content, const char *name)
{
	EACH_FORMAT(format)
	{
		if (is_called(format, content, name))
			return format;
	}
	return NULL;
}

const Format *
format_of_file_name(Content content, const char *name)
{
	EACH_FORMAT(format)
	{
		if ((format->holds & content) && strchr(name, '.') &&
			find_extension(format->extensions, name).size > 0)
			return format;
	}
	return NULL;
}

/* A hint that lists the names of the formats that are read, or written. */
static const char *
choices(Content content, bool to_write)
{
	const char *list = "";

	EACH_FORMAT(format)
	{
		const char *names = to_write && format->written_as ? format->written_as : format->name;

		if (to_write ? !(format->writes & content) : !is_readable(format, content))
			continue;
		for (size_t length; (length = strcspn(names, " ")) > 0; names += length + !!names[length])
		{
			const char *item = text_printf(" %.*s,", (int) length, names);

			list = strstr(list, item) ? list : text_printf("%s%s", list, item);
		}
	}
	return text_printf("The formats are%.*s.", (int) strlen(list) - 1, list);
}

const char *
format_to_write(Content content, const char *name)
{
	EACH_FORMAT(format)
	{
		Bytes writer = find_extension(format->written_as, name);

		if ((format->writes & content) && writer.size > 0)
			return text_printf("%.*s", (int) writer.size, writer.data);
		if ((format->writes & content) && !format->written_as && is_called(format, content, name))
			return format->name;
	}
	fail_hint(BAD_ARGUMENT, choices(content, true), "cannot write %s in the format \"%.60s\"",
			  wording(content)->many, name);
}

static bool
has_sign(const Format *format, Bytes file)
{
	/* A mark in a comment of an OBJ file means nothing. */
	return (format->magic && starts_with(file, format->magic)) ||
		   (format->matches && format->matches(file)) ||
		   (format->mark && has_mark(file, format->mark) && !is_obj(file));
}

/* The formats that hold the content come first, since several may share a sign. */
static const Format *
format_by_sign(Content content, Bytes file)
{
	for (int holds = 1; holds >= 0; holds--)
		EACH_FORMAT(format)
		{
			if (!!(format->holds & content) == holds && has_sign(format, file))
				return format;
		}
	return NULL;
}

static const Format *
format_by_resemblance(Content content, Bytes file)
{
	EACH_FORMAT(format)
	{
		if ((format->holds & content) && format->resembles && format->resembles(file))
			return format;
	}
	return NULL;
}

/* A format that the name stands for and the content bears out, or NULL. */
static const Format *
format_by_both(Content content, Bytes file, const char *name)
{
	EACH_FORMAT(format)
	{
		if (is_called(format, content, name) &&
			(has_sign(format, file) || (format->packed && is_packed(file))))
			return format;
	}
	return NULL;
}

static bool
has_no_signs(const Format *format)
{
	return !format->magic && !format->mark && !format->matches && !format->resembles;
}

/* The format that the content shows in place of the named one, or NULL. */
static const Format *
contradiction(Content content, Bytes file, const Format *named)
{
	const Format *seen = format_by_sign(content, file);
	bool plausible = has_no_signs(named) || (named->resembles && named->resembles(file));

	/* A raw frame or a binary STL file may start with anything, even a foreign format's sign. */
	if (seen)
		return plausible && !is_readable(seen, content) ? NULL : seen;

	/* A weak sign does not speak against a format whose own reader has yet to see the file. */
	return plausible || named->job || named->refusal ? NULL : format_by_resemblance(content, file);
}

/* What to do with a file whose format does not give the content. */
static const char *
way_out(const Format *format, Content content)
{
	const char *readers = NULL;

	if (format->refusal)
		return format->refusal;
	if (format->container)
		return "Unpack it first.";
	for (const Wording *other = wordings; other < wordings + COUNT_OF(wordings); other++)
		if (format->holds & other->content)
			readers = readers ? text_printf("%s or %s", readers, other->reader) : other->reader;
	return text_printf("Use %s for such a file. %s", readers, choices(content, false));
}

static const Format *
format_by_name(Content content, Bytes file, const char *name, const Format *named)
{
	const Format *seen = format_by_both(content, file, name);

	if (seen)
		return seen;
	if (has_no_signs(named) && !is_file_name(name))
		return named;
	seen = contradiction(content, file, named);
	if (!seen && named->needs_sign)
		fail(BAD_DATA, "file is not in %s format", named->title);
	if (!seen)
		return named;
	if ((is_file_name(name) || seen->container) && is_readable(seen, content))
		return seen;
	fail_hint(BAD_DATA,
			  is_readable(seen, content) ? "Leave the format out to go by the content."
										 : way_out(seen, content),
			  "file is in the wrong format: its content is %s, not %s", seen->title, named->title);
}

const Format *
format_to_read(Content content, Bytes file, const char *name)
{
	const Wording *words = wording(content);
	const Format *format = name ? format_named(content, name) : NULL;

	if (name && !format && !is_file_name(name))
		fail_hint(BAD_ARGUMENT, choices(content, false), "unknown %s format \"%.60s\"", words->one,
				  name);
	if (file.size == 0)
		fail(BAD_DATA, "%s file is empty", words->one);
	format = format ? format_by_name(content, file, name, format) : format_by_sign(content, file);
	if (!format)
		format = format_by_resemblance(content, file);
	if (!format)
		fail_hint(BAD_DATA, choices(content, false), "file is not in a known %s format",
				  words->one);
	if (!is_readable(format, content))
		fail_hint(UNSUPPORTED, way_out(format, content), "%s files cannot be read as %s",
				  format->title, words->many);
	return format;
}
