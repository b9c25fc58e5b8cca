/* Sensors' frames: their parts, the objects in them, and the view that an encoder sees. */
#include "pg/depth.h"

#include "funcapi.h"

#include "formats/image/mask.h"
#include "pg/options.h"
#include "pg/placed.h"
#include "pg/rows.h"
#include "sensor/camera_guess.h"
#include "segment/objects.h"
#include "sensor/sensor.h"

static const Option *
object_option(const char *name)
{
	return option_find(object_options, name);
}

/* Also serves depth_object_boxes(), which has more arguments and the last column. */
SQL_FUNCTION(depth_objects)
{
	Settings settings = {0};
	SceneObject *objects;

	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	settings_from_arguments(&settings, fcinfo, 1, object_option);

	DepthImage depth = ARG_DEPTH(0);
	bool guessed = depth.projection == PROJECTION_UNKNOWN;
	int count = depth_objects(&depth, &settings, &objects);

	for (int i = 0; i < count; i++)
	{
		Datum values[] = {Int32GetDatum(i + 1),
						  bytes_datum(objects[i].crop),
						  pixel_box_datum(objects[i].box),
						  doubles_datum(&objects[i].centre, 3, 0),
						  doubles_datum(&objects[i].extent, 3, 0),
						  doubles_datum(&objects[i].axes, 3, 3)};
		bool nulls[] = {false, false, false, guessed, guessed, guessed};

		put_row(fcinfo, values, nulls);
	}
	PG_RETURN_NULL();
}

SQL_FUNCTION(depth_rectify)
{
	DepthImage depth = ARG_DEPTH(0);
	DepthImage view = depth_rectify(&depth);

	return depth_datum(&view);
}

/* A detector's box may reach past the frame, so it is cut to fit. */
static PixelBox
box_argument(ArrayType *array, const Image *frame)
{
	refuse_nulls(array, "box");
	if (ARR_NDIM(array) != 1 || ARR_DIMS(array)[0] != 4)
		fail(BAD_ARGUMENT, "box must have 4 numbers: left, top, right and bottom");

	const int32 *sides = (const int32 *) ARR_DATA_PTR(array);
	PixelBox box = {MAX(sides[0], 0), MAX(sides[1], 0), MIN(sides[2], frame->width),
					MIN(sides[3], frame->height)};

	if (box.left >= box.right || box.top >= box.bottom)
		fail_hint(BAD_ARGUMENT, "A box is {left, top, right, bottom}, not a corner and a size.",
				  "box {%d, %d, %d, %d} holds no pixel of the %d x %d image", sides[0], sides[1],
				  sides[2], sides[3], frame->width, frame->height);
	return box;
}

SQL_FUNCTION(depth_crop)
{
	DepthImage depth = ARG_DEPTH(0);
	PixelBox box = box_argument(PG_GETARG_ARRAYTYPE_P(1), &depth.distance);
	DepthImage seen = depth_guess_camera(&depth, depth_data_box(&depth));
	DepthImage crop = depth_crop(&seen, box);

	crop.projection = depth.projection;
	return depth_datum(&crop);
}

SQL_FUNCTION(depth_mask)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();
	if (!PG_ARGISNULL(2) && PG_GETARG_INT32(2) < 0)
		fail(BAD_ARGUMENT, "mask_label must be at least 0, not %d", PG_GETARG_INT32(2));

	DepthImage depth = ARG_DEPTH(0);

	apply_mask(&depth.distance, ARG_BYTES(1), PG_ARGISNULL(2) ? NO_LABEL : PG_GETARG_INT32(2));
	return depth_datum(&depth);
}

SQL_FUNCTION(depth_clip)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	DepthImage depth = ARG_DEPTH(0);
	DepthImage clipped = depth_clip(&depth, PG_ARGISNULL(1) ? 0 : PG_GETARG_FLOAT8(1),
									PG_ARGISNULL(2) ? INFINITY : PG_GETARG_FLOAT8(2));

	return depth_datum(&clipped);
}
