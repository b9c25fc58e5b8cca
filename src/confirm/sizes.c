#include "confirm/sizes.h"

/* Past these ratios to every shape, a crop is not just some other object. */
#define TINY 0.025
#define HUGE_RATIO 8

/* No depth camera sees from farther or nearer, in metres, or has a shorter focal length. */
#define NEAREST 0.05
#define FARTHEST 20
#define SHORTEST_FOCAL_LENGTH 50

void
fail_size(const Glimpse *glimpse, SizeRange sizes, double factor)
{
	double ratio =
		glimpse->ball.radius / (glimpse->ball.radius > sizes.most ? sizes.most : sizes.least);
	double distance = glimpse->ball.centre.z, focal_length = 1 / glimpse->object_lens.spread;
	const char *detail =
		text_printf("It is %.3g m away with fx = %.4g, and %.3g times the size of the %s shape.",
					distance, focal_length, ratio, ratio > 1 ? "largest" : "smallest");
	const char *hint = "Check depth_read()'s scale, in units per metre, and its fx, in pixels.";
	const char *cause = "the depth scale, the focal length or the meshes' unit";

	if (focal_length < SHORTEST_FOCAL_LENGTH)
		cause = "the focal length";
	else if (factor > 0 || distance < NEAREST || distance > FARTHEST)
	{
		cause = "the depth scale";
		hint = factor > 0
				   ? text_printf("It fits a shape once depth_read()'s scale is multiplied by "
								 "%g. If the scale is right, check the meshes' unit.",
								 factor)
				   : "Give depth_read() the scale, in units per metre.";
	}
	fail_detail(BAD_DATA, detail, hint,
				"the object is too %s for this classifier: %s is likely wrong",
				ratio > 1 ? "large" : "small", cause);
}

void
require_possible_size(const Glimpse *glimpse, SizeRange sizes)
{
	if (glimpse->ball.radius > HUGE_RATIO * sizes.most || glimpse->ball.radius < TINY * sizes.least)
		fail_size(glimpse, sizes, 0);
}
