/* The shape_locator type, its training, and finding its meshes in frames and clouds. */
#include "pg/mesh.h"

#include <inttypes.h>

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/guc.h"

#include "locate/picture.h"
#include "mesh/unit.h"
#include "pg/aggregate.h"
#include "pg/cloud.h"
#include "pg/depth.h"
#include "pg/label.h"
#include "pg/models.h"
#include "pg/options.h"
#include "pg/placed.h"

static Locator *
decode(Bytes bytes)
{
	Locator *locator = locator_decode(bytes);

	verify_labels(&locator->labels);
	return locator;
}

/* The cache keeps a model that is in use whatever its size, so the limit is applied here. */
static void
require_room(const Locator *locator)
{
	size_t cache = strtoull(GetConfigOption("pgshape.model_cache_size", false, false), NULL, 10);
	size_t needed = (size_t) locator->count * PREPARED_MESH_BYTES;
	size_t megabytes = (needed >> 20) + 1;

	if (needed >> 10 > MAX(cache, (size_t) maintenance_work_mem))
		fail_hint(OUT_OF_MEMORY,
				  text_printf("SET pgshape.model_cache_size = '%zuMB', or train a locator for each "
							  "group of parts that can meet in a frame.",
							  megabytes),
				  "a locator of %d meshes needs %zu MB, and pgshape.model_cache_size is %zu MB",
				  locator->count, megabytes, cache >> 10);
}

static const void *
decode_prepared(Bytes bytes)
{
	Locator *locator = decode(bytes);

	require_room(locator);
	locator_prepare(locator);
	return locator;
}

static const ModelType locator_type = {"locator", "shape_locators", decode_prepared};

VALUE_INPUT_FUNCTIONS(shape_locator, decode)

static const Option *
locator_option(const char *name)
{
	return option_find(locator_options, name);
}

/* Options may differ from row to row, so that each mesh can be given its own unit. */
SQL_FUNCTION(train_locator_add)
{
	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return unchanged_state(fcinfo);

	Settings given = {0};
	Mesh mesh = ARG_MESH(1);
	const char *label = argument_label(fcinfo, 2);

	if (PG_NARGS() > 3 && !PG_ARGISNULL(3))
		settings_from_jsonb(&given, PG_GETARG_JSONB_P(3), locator_option);

	MemoryContext caller = enter_group_context(fcinfo);
	LocatorDraft *draft =
		PG_ARGISNULL(0) ? palloc0(sizeof(LocatorDraft)) : (LocatorDraft *) PG_GETARG_POINTER(0);

	draft_add(draft, &mesh, label, &given);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(draft);
}

SQL_FUNCTION(train_locator_final)
{
	return adopted_datum(draft_finish((LocatorDraft *) PG_GETARG_POINTER(0)));
}

SQL_FUNCTION(locator_info)
{
	Bytes bytes = ARG_BYTES(0);
	const Locator *locator = decode(bytes);
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_text(&state, "digest", psprintf("%016" PRIx64, model_digest(bytes).low));
	push_integer(&state, "bytes", (int64) bytes.size);
	push_integer(&state, "meshes", locator->count);
	push_key(&state, "labels");
	pushJsonbValue(&state, WJB_BEGIN_ARRAY, NULL);
	for (int i = 0; i < locator->labels.count; i++)
		push_text(&state, NULL, label_to_server(locator->labels.names[i]));
	pushJsonbValue(&state, WJB_END_ARRAY, NULL);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}

typedef struct Request
{
	const Locator *locator;
	Settings given;
	DepthImage frame;
	Motion to_input; /* from the frame's camera to the axes of the cloud that it was made of */
} Request;

static const Option *
frame_option(const char *name)
{
	return option_find(locate_options, name);
}

static const Option *
cloud_option(const char *name)
{
	const Option *option = frame_option(name);

	return option ? option : locator_option(name);
}

static void
take_cloud(FunctionCallInfo fcinfo, Request *request)
{
	Cloud cloud = ARG_CLOUD(0);
	const Setting *unit = settings_find(&request->given, "unit");
	double metres = unit ? unit_metres(unit->text) : 0;
	Motion to_camera = {cloud_camera_axes(&cloud), .scale = 1};

	if (unit_find(cloud.unit) == 0)
		cloud.unit = unit_text(metres);
	request->frame = cloud_to_depth(&cloud);
	request->to_input = motion_inverse(&to_camera);
}

/* Returns false if the input or the model is NULL. */
static bool
take_request(FunctionCallInfo fcinfo, bool is_cloud, Request *request)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return false;
	*request = (Request){model_argument(fcinfo, 1, &locator_type).decoded, .to_input = NO_MOTION};
	if (!PG_ARGISNULL(2))
		settings_from_jsonb(&request->given, PG_GETARG_JSONB_P(2),
							is_cloud ? cloud_option : frame_option);
	if (is_cloud)
		take_cloud(fcinfo, request);
	else
		request->frame = ARG_DEPTH(0);
	return true;
}

static Datum
found_rows(FunctionCallInfo fcinfo, bool is_cloud)
{
	Request request;

	InitMaterializedSRF(fcinfo, 0);
	if (!take_request(fcinfo, is_cloud, &request))
		PG_RETURN_NULL();

	const Locator *locator = request.locator;
	Findings findings = locate(locator, &request.frame, &request.given);

	for (int i = 0; i < findings.count; i++)
	{
		ScratchMark mark = scratch_mark();
		const Found *found = &findings.found[i];
		Motion pose = motion_product(&request.to_input, &found->pose);
		PixelBox box;
		DepthImage crop = crop_owned(&request.frame, findings.owners, i, &box);
		Datum values[] = {label_datum(locator->labels.names[locator->label_of[found->item]]),
						  pose_datum(&pose),
						  Float8GetDatum(found->score),
						  Float8GetDatum(found->verdict.visible),
						  depth_datum(&crop),
						  pixel_box_datum(box)};

		put_row(fcinfo, values, NULL);
		scratch_release(mark);
	}
	PG_RETURN_NULL();
}

static Datum
found_picture(FunctionCallInfo fcinfo, bool is_cloud)
{
	Request request;

	if (!take_request(fcinfo, is_cloud, &request))
		PG_RETURN_NULL();

	Findings findings = locate(request.locator, &request.frame, &request.given);

	return bytes_datum(findings_picture(request.locator, &request.frame, &findings));
}

SQL_FUNCTION(depth_locate)
{
	return found_rows(fcinfo, false);
}

SQL_FUNCTION(cloud_locate)
{
	return found_rows(fcinfo, true);
}

SQL_FUNCTION(depth_locate_picture)
{
	return found_picture(fcinfo, false);
}

SQL_FUNCTION(cloud_locate_picture)
{
	return found_picture(fcinfo, true);
}
