#include "search/by_depth.h"

#include "confirm/gallery.h"
#include "sensor/sensor.h"

/*
 * A search may be for a scale model of the object, and a gallery refuses a crop that has none of
 * its known sizes. So each size is converted to millimetres and its unit is dropped. The gallery
 * then tries millimetres first, and other sizes after.
 */
static Gallery
gallery_of(const Bytes *meshes, int count, double millimetres)
{
	Writer writer = {0};

	write_u32(&writer, (uint32_t) count);
	for (int i = 0; i < count; i++)
	{
		Mesh mesh = mesh_decode(meshes[i]);

		write_mesh_likeness(&writer, &mesh, i, false);
	}

	Gallery gallery = read_gallery(&(Reader){writer_bytes(&writer)}, count);

	for (Likeness *each = gallery.likenesses; each < gallery.likenesses + count; each++)
	{
		each->radius *= each->metres > 0  ? 1000 * each->metres
						: millimetres > 0 ? (float) millimetres
										  : 1;
		each->metres = 0;
	}
	return gallery;
}

void
lay_on_candidates(Bytes depth, const Bytes *meshes, int count, double millimetres,
				  double *distances)
{
	ScratchMark mark = scratch_mark();
	DepthImage image = depth_decode(depth);
	Isolation crop = depth_isolate(&image);
	float *prior = scratch_alloc((size_t) count, sizeof(float));
	double *odds = scratch_alloc((size_t) count, sizeof(double));
	Glimpse glimpse;

	/* It refuses an empty image and a whole scene, as embedding does. */
	(void) depth_rectify(&crop.object);
	for (int i = 0; i < count; i++)
	{
		prior[i] = 1 / (float) (1 + i);
		odds[i] = -INFINITY;
	}
	if (count > 0 && glimpse_create(&crop, &glimpse))
	{
		Gallery gallery = gallery_of(meshes, MIN(count, MOST_LAID_ON), millimetres);

		gallery_search(&gallery, &glimpse, false, prior, odds);
		glimpse_free(&glimpse);
	}
	for (int i = 0; i < count; i++)
		distances[i] =
			1 / (1 + exp(odds[i] - FAMILIAR_ODDS) * sqrtf(prior[i]) + exp(NO_FIT_ODDS) * prior[i]);
	scratch_release(mark);
}
