/* Depth images from and to files, and from arrays. */
#include "pg/depth.h"

#include "utils/array.h"

#include "formats/image/depth_file.h"
#include "image/limits.h"
#include "pg/options.h"

#define MASK_ARGUMENT 7

static const Option *
depth_option(const char *name)
{
	return option_find(depth_options, name);
}

/* All but the file, its format and the mask. */
static Settings
read_options(FunctionCallInfo fcinfo)
{
	size_t size = SizeForFunctionCallInfo(PG_NARGS());
	FunctionCallInfo unmasked = memcpy(palloc(size), fcinfo, size);
	Settings settings = {0};

	unmasked->args[MASK_ARGUMENT].isnull = true;
	settings_from_arguments(&settings, unmasked, 2, depth_option);
	return settings;
}

SQL_FUNCTION(depth_read)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	Settings settings = read_options(fcinfo);
	const char *format = OPTIONAL_STRING(1);
	Bytes mask = PG_ARGISNULL(MASK_ARGUMENT) ? (Bytes){0} : ARG_BYTES(MASK_ARGUMENT);
	DepthImage depth = depth_read(ARG_BYTES(0), format, mask, &settings);

	return depth_datum(&depth);
}

SQL_FUNCTION(depth_write)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();

	const Option *option = depth_option("scale");
	double scale = PG_ARGISNULL(2) ? 0 : PG_GETARG_FLOAT8(2);

	if (!PG_ARGISNULL(2) && !(scale >= option->min && scale <= option->max))
		fail(BAD_ARGUMENT, "scale must be from %g to %g, not %g", option->min, option->max, scale);

	DepthImage depth = ARG_DEPTH(0);

	return adopted_datum(depth_write(&depth, ARG_STRING(1), scale));
}

/* The elements, with 0 for NULL. */
static const double *
dense_elements(ArrayType *array, size_t count)
{
	const double *present = (const double *) ARR_DATA_PTR(array);
	const bits8 *bitmap = ARR_NULLBITMAP(array);

	if (!bitmap)
		return present;

	double *all = scratch_alloc(count, sizeof(double));

	for (size_t i = 0; i < count; i++)
		all[i] = bitmap[i / 8] & 1 << i % 8 ? *present++ : 0;
	return all;
}

static const Option *
array_option(const char *name)
{
	return strcmp(name, "width") == 0 || strcmp(name, "height") == 0 ||
				   strcmp(name, "mask_label") == 0
			   ? NULL
			   : depth_option(name);
}

SQL_FUNCTION(depth_from_array)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	Settings settings = {0};

	if (ARR_NDIM(array) == 0)
		fail(BAD_DATA, "array of distances is empty");
	if (ARR_NDIM(array) != 2)
		fail(BAD_ARGUMENT, "array of distances must have 2 dimensions, rows then columns, not %d",
			 ARR_NDIM(array));

	int height = ARR_DIMS(array)[0];
	int width = ARR_DIMS(array)[1];

	image_check_size("array of distances", width, height);
	settings_from_arguments(&settings, fcinfo, 1, array_option);

	Samples samples = dense_samples(dense_elements(array, (size_t) width * (size_t) height), width,
									height, 1, (SampleType){'f', sizeof(double)});
	DepthImage depth = depth_from_samples(&samples, &settings);

	return depth_datum(&depth);
}
