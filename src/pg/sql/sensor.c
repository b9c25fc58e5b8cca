/* Sensors' frames: the objects in them, and the view that an encoder sees. */
#include "pg/depth.h"

#include "catalog/pg_type.h"
#include "funcapi.h"

#include "pg/options.h"
#include "pg/rows.h"
#include "sensor/objects.h"
#include "sensor/sensor.h"

static const Option *
object_option(const char *name)
{
	return option_find(object_options, name);
}

static Datum
box_datum(PixelBox box)
{
	Datum sides[] = {Int32GetDatum(box.left), Int32GetDatum(box.top), Int32GetDatum(box.right),
					 Int32GetDatum(box.bottom)};

	return PointerGetDatum(construct_array(sides, 4, INT4OID, sizeof(int32), true, TYPALIGN_INT));
}

static Datum
vector_datum(Vec3 v)
{
	Datum parts[] = {Float8GetDatum(v.x), Float8GetDatum(v.y), Float8GetDatum(v.z)};

	return PointerGetDatum(
		construct_array(parts, 3, FLOAT8OID, sizeof(double), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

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
		Datum values[] = {Int32GetDatum(i + 1), bytes_datum(objects[i].crop),
						  box_datum(objects[i].box), vector_datum(objects[i].centre),
						  vector_datum(objects[i].extent)};
		bool nulls[] = {false, false, false, guessed, guessed};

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
