/* The depth_image type and its accessors. */
#include "pg/depth.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "image/depth_kernels.h"

VALUE_INPUT_FUNCTIONS(depth_image, depth_decode)

Datum
depth_datum(const DepthImage *depth)
{
	return adopted_datum(depth_encode(depth));
}

/* Fetches no more of a toasted value than its header. */
static DepthImage
argument_header(FunctionCallInfo fcinfo)
{
	return depth_decode_header(datum_bytes(
		PointerGetDatum(PG_DETOAST_DATUM_SLICE(PG_GETARG_DATUM(0), 0, DEPTH_HEADER_BYTES))));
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
	TupleDesc columns;

	get_call_result_type(fcinfo, NULL, &columns);
	PG_RETURN_DATUM(HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls)));
}

SQL_FUNCTION(depth_to_array)
{
	Image image = ARG_DEPTH(0).distance;
	size_t size = image_area(&image) * sizeof(float);
	ArrayType *array = palloc(ARR_OVERHEAD_NONULLS(2) + size);

	*array = (ArrayType){.ndim = 2, .elemtype = FLOAT4OID};
	SET_VARSIZE(array, ARR_OVERHEAD_NONULLS(2) + size);
	memcpy(ARR_DIMS(array), (int[]){image.height, image.width, 1, 1}, 4 * sizeof(int));
	memcpy(ARR_DATA_PTR(array), image.pixels, size);
	PG_RETURN_ARRAYTYPE_P(array);
}
