/* Simulated frames of cluttered scenes, and the truth about them. */
#include "pg/mesh.h"

#include "funcapi.h"

#include "formats/image/png.h"
#include "simulate/simulate.h"
#include "pg/depth.h"
#include "pg/options.h"
#include "pg/placed.h"

static const Option *
simulation_option(const char *name)
{
	return option_find(simulation_options, name);
}

static Simulation
scene_of_arguments(FunctionCallInfo fcinfo)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	Settings given = {0};
	Datum *items;
	int count;

	if (!PG_ARGISNULL(2))
		settings_from_jsonb(&given, PG_GETARG_JSONB_P(2), simulation_option);
	refuse_nulls(array, "meshes");
	deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_INT, &items, NULL, &count);

	Mesh *meshes = mem_alloc((size_t) count, sizeof(Mesh));

	for (int i = 0; i < count; i++)
		meshes[i] = mesh_decode(datum_bytes(items[i]));
	return simulate_scene(meshes, count, (uint64_t) PG_GETARG_INT64(1), &given);
}

SQL_FUNCTION(simulate_frame)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();

	Simulation scene = scene_of_arguments(fcinfo);

	return adopted_datum(depth_encode_rounded(&scene.frame));
}

static Datum
mask_datum(const Simulation *scene, int object)
{
	const Image *image = &scene->frame.distance;
	uint8_t *mask = scratch_alloc(image_area(image), 1);

	for (size_t i = 0; i < image_area(image); i++)
		mask[i] = scene->owners[i] == object ? 255 : 0;
	return bytes_datum(png_write(&(Raster){image->width, image->height, 1, 8, mask}));
}

SQL_FUNCTION(simulate_objects)
{
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();

	Simulation scene = scene_of_arguments(fcinfo);

	/* Crops hold the distances that simulate_frame() stores. */
	scene.frame = depth_decode(depth_encode_rounded(&scene.frame));
	for (int i = 0; i < scene.count; i++)
	{
		ScratchMark mark = scratch_mark();
		const Placed *object = &scene.objects[i];
		PixelBox box;
		DepthImage crop = crop_owned(&scene.frame, scene.owners, i, &box);
		Datum values[] = {Int32GetDatum(i + 1),      Int32GetDatum(object->mesh + 1),
						  pose_datum(&object->pose), Float8GetDatum(object->visible),
						  depth_datum(&crop),        pixel_box_datum(box),
						  mask_datum(&scene, i)};

		put_row(fcinfo, values,
				(bool[COUNT_OF(values)]){[1] = object->mesh < 0,
										 [2] = object->mesh < 0,
										 [4] = box.right == 0,
										 [5] = box.right == 0});
		scratch_release(mark);
	}
	PG_RETURN_NULL();
}
