/* The photo type, its files and its accessors. */
#include "pg/pg.h"

#include "base/settings.h"
#include "formats/image/png.h"
#include "formats/table.h"
#include "image/photo.h"

VALUE_INPUT_FUNCTIONS(photo, photo_decode)

SQL_FUNCTION(photo_read)
{
	static const Option backgrounds = {"background", OPTION_TEXT, .choices = "white|black"};
	int size = PG_GETARG_INT32(1);
	Setting background = option_parse(&backgrounds, ARG_STRING(2));

	if (size < 0)
		fail_hint(BAD_ARGUMENT, "0 keeps the file's own size.", "size must not be negative");

	Photo photo = photo_read(ARG_BYTES(0), strcmp(background.text, "white") == 0 ? 255 : 0);

	if (size > 0)
		photo = photo_shrink(&photo, size);
	return adopted_datum(photo_encode(&photo));
}

SQL_FUNCTION(photo_write)
{
	Photo photo = photo_decode(ARG_BYTES(0));

	(void) format_to_write(HOLDS_PHOTO, ARG_STRING(1)); /* PNG is the only one */
	return bytes_datum(png_write(&(Raster){photo.width, photo.height, 3, 8, photo.rgb}));
}

static Photo
argument_header(FunctionCallInfo fcinfo)
{
	return photo_decode_header(datum_header(PG_GETARG_DATUM(0), PHOTO_HEADER_BYTES));
}

SQL_FUNCTION(photo_width)
{
	PG_RETURN_INT32(argument_header(fcinfo).width);
}

SQL_FUNCTION(photo_height)
{
	PG_RETURN_INT32(argument_header(fcinfo).height);
}

SQL_FUNCTION(photo_pixels)
{
	Photo photo = photo_decode(ARG_BYTES(0));

	return bytes_datum((Bytes){photo.rgb, 3 * photo_area(&photo)});
}
