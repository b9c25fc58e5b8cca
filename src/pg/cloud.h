/* Point clouds as arguments and results. */
#pragma once

#include "pg/pg.h"

#include "cloud/cloud.h"
#include "cloud/skin.h"
#include "cloud/view.h"

#define ARG_CLOUD(n) cloud_decode(ARG_BYTES(n))

static inline Datum
cloud_datum(const Cloud *cloud)
{
	return adopted_datum(cloud_encode(cloud));
}

/* To a model, a camera's cloud is a depth image, and any other is a mesh. */
static inline Input
cloud_input(Bytes value)
{
	ScratchMark mark = scratch_mark();
	Cloud cloud = cloud_decode(value);
	Input input;

	if (cloud_is_view(&cloud))
	{
		DepthImage depth = cloud_to_sparse_depth(&cloud);

		input = (Input){INPUT_DEPTH, depth_encode(&depth)};
	}
	else
	{
		Mesh skin = cloud_skin(&cloud);

		input = (Input){INPUT_MESH, mesh_encode(&skin)};
	}
	scratch_release(mark);
	return input;
}
