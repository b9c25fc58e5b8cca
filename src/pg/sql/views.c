/* Views of meshes. */
#include "pg/mesh.h"

#include "funcapi.h"

#include "mesh/strays.h"
#include "pg/options.h"
#include "pg/rows.h"
#include "render/render.h"
#include "render/thumbnail.h"

#define EXTRA_ARGUMENT 7

/* What render_views() keeps between rows. Only one batch of views exists at a time. */
typedef struct ViewStream
{
	Mesh mesh;
	Pose pose;
	Viewpoint *viewpoints;
	int size;
	int batch_size;
	Bytes *batch;
	float *room;
} ViewStream;

static const Option *
no_option(const char *name)
{
	return NULL;
}

/* The mesh without its strays, in memory that outlasts the call for one row. */
static Mesh
lasting_shape(Mesh mesh)
{
	Mesh shape = mesh_without_strays(&mesh);

	return shape.triangles == mesh.triangles ? mesh : mesh_decode(mesh_encode(&shape));
}

static void
open_stream(FunctionCallInfo fcinfo, FuncCallContext *call)
{
	ViewPlan plan = view_plan(PG_GETARG_INT32(1), ARG_STRING(6), ARG_STRING(4), ARG_STRING(5),
							  (uint64_t) PG_GETARG_INT64(3));
	ViewStream *stream = palloc(sizeof(ViewStream));

	if (!PG_ARGISNULL(EXTRA_ARGUMENT))
		settings_from_jsonb(&(Settings){0}, PG_GETARG_JSONB_P(EXTRA_ARGUMENT), no_option);
	stream->mesh = lasting_shape(ARG_MESH(0));
	stream->pose = pose_from_bounds(&stream->mesh);
	stream->size = PG_GETARG_INT32(2);
	stream->batch_size = render_batch_size(&stream->mesh, stream->size);
	stream->batch_size = MIN(stream->batch_size, plan.count);
	stream->room = mem_alloc(render_room(stream->batch_size, stream->size), sizeof(float));
	stream->batch = mem_alloc(stream->batch_size, sizeof(Bytes));
	stream->viewpoints = mem_alloc(plan.count, sizeof(Viewpoint));
	plan_viewpoints(&plan, stream->viewpoints);
	get_call_result_type(fcinfo, NULL, &call->tuple_desc);
	call->tuple_desc = BlessTupleDesc(call->tuple_desc);
	call->max_calls = plan.count;
	call->user_fctx = stream;
}

static void
fill_batch(ViewStream *stream, int first, int count)
{
	DepthImage *views = scratch_alloc(count, sizeof(DepthImage));

	render_batch_in(stream->room, renderer_create(&stream->mesh, &stream->pose),
					stream->viewpoints + first, count, stream->size, views);
	for (int i = 0; i < count; i++)
		stream->batch[i] = depth_encode_rounded(&views[i]);
}

SQL_FUNCTION(render_views)
{
	bool first_call = SRF_IS_FIRSTCALL();
	FuncCallContext *call = first_call ? SRF_FIRSTCALL_INIT() : SRF_PERCALL_SETUP();

	for (int i = 0; i < EXTRA_ARGUMENT; i++)
		if (PG_ARGISNULL(i))
			SRF_RETURN_DONE(call);
	if (!first_call && call->call_cntr == call->max_calls)
		SRF_RETURN_DONE(call);

	MemoryContext caller = MemoryContextSwitchTo(call->multi_call_memory_ctx);

	if (first_call)
		open_stream(fcinfo, call);

	ViewStream *stream = call->user_fctx;
	int view = (int) call->call_cntr, place = view % stream->batch_size;

	if (place == 0)
		fill_batch(stream, view, MIN(stream->batch_size, (int) call->max_calls - view));
	MemoryContextSwitchTo(caller);

	Datum values[] = {Int32GetDatum(view + 1), bytes_datum(stream->batch[place])};

	mem_free(stream->batch[place].data);
	SRF_RETURN_NEXT(call,
					HeapTupleGetDatum(heap_form_tuple(call->tuple_desc, values, (bool[2]){0})));
}

static Vec3
direction_argument(ArrayType *array)
{
	const double *items = (const double *) ARR_DATA_PTR(array);

	refuse_nulls(array, "direction");
	if (ARR_NDIM(array) != 1 || ARR_DIMS(array)[0] != 3)
		fail(BAD_ARGUMENT, "direction must be a list of x, y and z");

	double length = hypot(hypot(items[0], items[1]), items[2]);

	if (!(length > 0 && isfinite(length)))
		fail(BAD_ARGUMENT, "direction must be finite and not zero");
	return vec3(items[0] / length, items[1] / length, items[2] / length);
}

SQL_FUNCTION(mesh_thumbnail)
{
	Mesh mesh = ARG_MESH(0);
	bool directed = PG_NARGS() > 3;
	Vec3 towards = directed ? direction_argument(PG_GETARG_ARRAYTYPE_P(3)) : (Vec3){0};

	return bytes_datum(
		mesh_thumbnail(&mesh, PG_GETARG_INT32(1), ARG_STRING(2), directed ? &towards : NULL));
}

SQL_FUNCTION(depth_thumbnail)
{
	DepthImage depth = depth_decode(ARG_BYTES(0));

	return bytes_datum(depth_thumbnail(&depth, PG_GETARG_INT32(1)));
}
