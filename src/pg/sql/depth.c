/* The depth_image type and its accessors. */
#include "pg/depth.h"

#include "catalog/pg_type.h"

#include "image/depth_kernels.h"
#include "pg/rows.h"

VALUE_INPUT_FUNCTIONS(depth_image, depth_decode)

static DepthImage
argument_header(FunctionCallInfo fcinfo)
{
	return depth_decode_header(datum_header(PG_GETARG_DATUM(0), DEPTH_HEADER_BYTES));
}

SQL_FUNCTION(depth_width)
{
	PG_RETURN_INT32(argument_header(fcinfo).distance.width);
}

SQL_FUNCTION(depth_height)
{
	PG_RETURN_INT32(argument_header(fcinfo).distance.height);
}

SQL_FUNCTION(depth_pixels)
{
	Image image = ARG_DEPTH(0).distance;

	PG_RETURN_INT32((int32) Kernel(count_filled)(image.pixels, image_area(&image)));
}

SQL_FUNCTION(depth_camera)
{
	static const char *const projections[] = {"unknown", "orthographic", "perspective"};
	DepthImage depth = argument_header(fcinfo);
	bool flat = depth.projection != PROJECTION_PERSPECTIVE;
	Datum values[] = {CStringGetTextDatum(projections[depth.projection]),
					  Float4GetDatum(depth.fx),
					  Float4GetDatum(depth.fy),
					  Float4GetDatum(depth.cx),
					  Float4GetDatum(depth.cy),
					  Float4GetDatum(depth.pixel_size)};
	bool nulls[] = {false, flat, flat, flat, flat, depth.projection != PROJECTION_ORTHOGRAPHIC};

	return row_datum(fcinfo, values, nulls);
}

SQL_FUNCTION(depth_to_array)
{
	Image image = ARG_DEPTH(0).distance;
	ArrayType *array = blank_array(FLOAT4OID, sizeof(float), image.height, image.width);

	memcpy(ARR_DATA_PTR(array), image.pixels, image_area(&image) * sizeof(float));
	PG_RETURN_ARRAYTYPE_P(array);
}
