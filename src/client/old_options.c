#include "client/old_options.h"

#include "base/digest.h"
#include "image/depth.h"

#include <inttypes.h>

/* Every order of up to this many guesses is tried, which is a few million hashes at most. */
#define MAX_GUESSED_OPTIONS 6
#define MAX_GUESSED_TEXT 4096
#define FLOAT_DIGITS 9

typedef struct Guess
{
	const char *name, *value;
	const char *argument; /* as 0.1.0 wrote it into its SQL, which is what it hashed */
} Guess;

typedef struct Search
{
	PGconn *connection;
	const Target *target;
	const char *folder;
	uint64_t hash;
	Guess *guesses;
	size_t count;
	const Guess *chosen[MAX_GUESSED_OPTIONS];
	char text[MAX_GUESSED_TEXT];
} Search;

static void
guess(Search *search, const char *name, const char *value)
{
	for (size_t i = 0; i < search->count; i++)
		if (strcmp(search->guesses[i].name, name) == 0 &&
			strcmp(search->guesses[i].value, value) == 0)
			return;

	const char *argument = first_field(run(
		search->connection, "SELECT format(', %I => %L', $1::text, $2::text)", name, value, NULL));

	APPEND(search->guesses, search->count, ((Guess){name, value, argument}));
}

/* As people write it: with the fewest decimals that give this float, or as 525.0 if whole. */
static void
guess_number(Search *search, const char *name, float number)
{
	if (number == 0)
		return;
	for (int decimals = 0; decimals <= FLOAT_DIGITS; decimals++)
	{
		char *text = text_of("%.*f", decimals, (double) number);

		if (strtof(text, NULL) != number)
			continue;
		guess(search, name, text);
		if (decimals > 0)
			return;
	}
}

static void
guess_from_depth(Search *search, const char *escaped_header)
{
	Bytes header;

	header.data = allocated(PQunescapeBytea((const uint8_t *) escaped_header, &header.size));

	DepthImage depth = depth_decode_header(header);

	guess_number(search, "fx", depth.fx);
	guess_number(search, "fy", depth.fy);
	guess_number(search, "cx", depth.cx);
	guess_number(search, "cy", depth.cy);
	guess_number(search, "scale", depth.scale);
	guess_number(search, "pixel_size", depth.pixel_size);
	guess(search, "width", text_of("%d", depth.distance.width));
	guess(search, "height", text_of("%d", depth.distance.height));
	guess(search, "isolated", depth.isolated ? "true" : "false");
}

/* Evaluates SQL on the rows that have the hash. */
static const char *
fact_of_rows(const Search *search, const char *expression)
{
	const Target *target = search->target;
	const char *fact = first_field(run(
		search->connection,
		text_of("SELECT %s FROM %s WHERE folder = $1 AND stamp LIKE $2 AND %s IS NOT NULL LIMIT 1",
				expression, target->table, target->kind->name),
		search->folder, text_of("%% %016" PRIx64, search->hash), NULL));

	if (!fact)
		die("the table changed while it was being examined");
	return fact;
}

static void
guess_from_values(Search *search)
{
	const char *schema = search->target->schema;
	const Kind *kind = search->target->kind;

	if (kind->takes_format)
		guess(search, "format", fact_of_rows(search, "lower(substring(path FROM '[^.]*$'))"));
	if (kind->content == HOLDS_DEPTH)
		guess_from_depth(search,
						 fact_of_rows(search, text_of("substr(%s.depth_image_send(depth), 1, %d)",
													  schema, DEPTH_HEADER_BYTES)));
	if (kind->content == HOLDS_PHOTO)
	{
		guess(search, "size",
			  fact_of_rows(search,
						   text_of("max(greatest(%s.photo_width(photo), %s.photo_height(photo)))",
								   schema, schema)));
		guess(search, "background", "black");
		guess(search, "background", "white");
	}
}

static bool
is_chosen(const Search *search, size_t depth, const char *name)
{
	while (depth-- > 0)
		if (strcmp(search->chosen[depth]->name, name) == 0)
			return true;
	return false;
}

/* The options, if the `depth` that are chosen, whose text is `length` long, can be made right. */
static json_t *
try_orders(Search *search, size_t depth, size_t length)
{
	if (hash64(search->text, length, 0) == search->hash)
		return allocated(json_object());
	for (const Guess *next = search->guesses;
		 next < search->guesses + search->count && depth < MAX_GUESSED_OPTIONS; next++)
	{
		size_t more = strlen(next->argument);

		if (more > sizeof(search->text) - length || is_chosen(search, depth, next->name))
			continue;
		search->chosen[depth] = next;
		memcpy(search->text + length, next->argument, more);

		json_t *options = try_orders(search, depth + 1, length + more);

		if (options)
		{
			(void) json_object_set_new(options, next->name, json_string(next->value));
			return options;
		}
	}
	return NULL;
}

const Reading *
recover_reading(PGconn *connection, const Target *target, const Arguments *arguments,
				const char *folder, uint64_t hash)
{
	Search search = {connection, target, folder, hash};
	json_t *options = given_options(arguments), *value;
	const char *name, *as_given = "";

	if (hash == hash64("", 0, 0))
		return reading_of(NULL);
	json_object_foreach(options, name, value)
	{
		guess(&search, name, json_string_value(value));
		as_given = text_of("%s%s", as_given, search.guesses[search.count - 1].argument);
	}
	if (hash64(as_given, strlen(as_given), 0) != hash)
	{
		guess_from_values(&search);
		options = try_orders(&search, 0, 0);
	}
	return options ? reading_of(json_pack("{so}", "options", options)) : NULL;
}
