#include "support/keypoints.h"

#include "base/random.h"

const Settings *
settings_with(const Option *table, const char *pairs)
{
	Settings given = {0};
	Settings *resolved = mem_zero(1, sizeof(Settings));

	settings_suggest(&given, pairs);
	settings_resolve(resolved, &given, table);
	return resolved;
}

Keypoints
detect_with(const Detector *detector, Image grey, const char *pairs)
{
	ScratchMark mark = scratch_mark();
	Keypoints found = {0};

	detector->detect(&(View){.grey = grey}, settings_with(detector->options, pairs), &found);
	scratch_release(mark);
	return found;
}

Keypoints
peer_keypoints(PeerFeatures features)
{
	_Static_assert(sizeof(PeerPoint) == sizeof(Keypoint), "they share a layout");
	return (Keypoints){features.count, features.count,
					   mem_copy(features.points, features.count, sizeof(Keypoint))};
}

ptrdiff_t
find_keypoint(const Keypoints *keypoints, Keypoint point, float tolerance)
{
	for (size_t i = 0; i < keypoints->count; i++)
	{
		Keypoint other = keypoints->points[i];

		if (hypotf(other.x - point.x, other.y - point.y) <= tolerance * point.scale &&
			fabsf(log2f(other.scale / point.scale)) <= tolerance &&
			!(fabs(remainder(other.angle - point.angle, 2 * M_PI)) > tolerance))
			return (ptrdiff_t) i;
	}
	return -1;
}

Image
noise_image(int width, int height)
{
	Rng rng = {1};
	Image image = scratch_image(width, height);

	for (size_t i = 0; i < image_area(&image); i++)
		image.pixels[i] = (float) rng_uniform(&rng);
	return image;
}
