#include "peers/embree.h"

#include <embree3/rtcore.h>

/* Rays go in square packets, which Embree traces faster than single ones. */
#define SIDE 4
#define PACKET (SIDE * SIDE)

static RTCScene
build_scene(const Mesh *mesh)
{
	static RTCDevice device;

	if (!device)
		device = rtcNewDevice("threads=1");

	RTCScene scene = rtcNewScene(device);
	RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);

	memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
								   sizeof(float[3]), mesh->vertex_count),
		   mesh->vertices, mesh->vertex_count * sizeof(float[3]));
	rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
							   mesh->triangles, 0, sizeof(uint32_t[3]), mesh->triangle_count);
	rtcCommitGeometry(geometry);
	rtcAttachGeometry(scene, geometry);
	rtcReleaseGeometry(geometry);
	rtcCommitScene(scene);
	return scene;
}

static void
trace_packet(RTCScene scene, const Pose *pose, const Viewpoint *view, int left, int top,
			 const Image *image)
{
	struct RTCIntersectContext context;
	struct RTCRayHit16 rays;
	_Alignas(64) int valid[PACKET];
	float *origins[] = {rays.ray.org_x, rays.ray.org_y, rays.ray.org_z};
	float *directions[] = {rays.ray.dir_x, rays.ray.dir_y, rays.ray.dir_z};
	float pixel = 2 / (float) image->width;

	for (int i = 0; i < PACKET; i++)
	{
		int column = left + i % SIDE, row = top + i / SIDE;
		float x = ((float) column + 0.5F) * pixel - 1, y = 1 - ((float) row + 0.5F) * pixel;

		for (int axis = 0; axis < 3; axis++)
		{
			origins[axis][i] =
				pose->centre[axis] +
				pose->radius * (x * view->right[axis] + y * view->up[axis] + 2 * view->back[axis]);
			directions[axis][i] = -view->back[axis];
		}
		valid[i] = -1;
		rays.ray.tnear[i] = rays.ray.time[i] = 0;
		rays.ray.tfar[i] = INFINITY;
		rays.ray.mask[i] = UINT32_MAX;
		rays.ray.flags[i] = 0;
		rays.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
	}
	rtcInitIntersectContext(&context);
	context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
	rtcIntersect16(valid, scene, &context, &rays);
	for (int y = 0; y < MIN(SIDE, image->height - top); y++)
		for (int x = 0; x < MIN(SIDE, image->width - left); x++)
		{
			float distance = rays.ray.tfar[y * SIDE + x];

			image_row(image, top + y)[left + x] = distance < INFINITY ? distance : 0;
		}
}

void
embree_render(const Mesh *mesh, const Pose *pose, const Viewpoint *viewpoints, int count,
			  const Image *image)
{
	RTCScene scene = build_scene(mesh);

	for (int i = 0; i < count; i++)
		for (int top = 0; top < image->height; top += SIDE)
			for (int left = 0; left < image->width; left += SIDE)
				trace_packet(scene, pose, &viewpoints[i], left, top, image);
	rtcReleaseScene(scene);
}
