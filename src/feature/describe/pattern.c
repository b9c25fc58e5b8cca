#include "feature/describe/pattern.h"

#define BATCH 4096

/* The papers size their patterns for matching places. Recognition gains from more context. */
const Option pattern_options[] = {
	{"pattern_scale", OPTION_NUMBER, "2.5", 0.25, 8},
	{0},
};

void
pattern_add_ring(Pattern *pattern, int count, double radius, double half_side, double angle)
{
	for (int i = 0; i < count; i++)
	{
		double turn = angle + 2 * M_PI * i / count;

		pattern->fields[pattern->field_count++] =
			(Field){(float) (radius * cos(turn)), (float) (radius * sin(turn)), (float) half_side};
	}
}

void
pattern_orient_by(Pattern *pattern, int first, int second)
{
	Field *p = &pattern->fields[first];
	Field *q = &pattern->fields[second];
	float dx = q->x - p->x;
	float dy = q->y - p->y;
	float weight = 1 / (dx * dx + dy * dy);

	q->gradient_x += weight * dx;
	q->gradient_y += weight * dy;
	p->gradient_x -= weight * dx;
	p->gradient_y -= weight * dy;
}

/* In pixels, with the partly covered ones. */
static double
largest_field(const Pattern *pattern, float magnification, const Image *grey,
			  const Keypoints *keypoints)
{
	float half_side = 0;
	float scale = 0;

	for (int i = 0; i < pattern->field_count; i++)
		half_side = MAX(half_side, pattern->fields[i].half_side);
	for (size_t i = 0; i < keypoints->count; i++)
		scale = MAX(scale, keypoints->points[i].scale);

	double side = 2 * half_side * scale * magnification;

	return (MIN(side, grey->width) + 3) * (MIN(side, grey->height) + 3);
}

/* Most of a depth view is background, which one box around the whole pattern reveals. */
static void
drop_background(const PatternSampler *sampler, Keypoints *keypoints)
{
	const Pattern *pattern = sampler->pattern;
	float reach = 0;
	size_t kept = 0;

	for (const Field *f = pattern->fields; f < pattern->fields + pattern->field_count; f++)
		reach = MAX(reach, sqrtf(f->x * f->x + f->y * f->y) + f->half_side);
	for (size_t i = 0; i < keypoints->count; i++)
	{
		Keypoint point = keypoints->points[i];
		float radius = reach * sampler->magnification * point.scale + 0.5F;
		int left = CLAMP((int) (point.x - radius), 0, sampler->width - 1);
		int top = CLAMP((int) (point.y - radius), 0, sampler->height - 1);
		int right = CLAMP((int) (point.x + radius) + 2, 1, sampler->width);
		int bottom = CLAMP((int) (point.y + radius) + 2, 1, sampler->height);

		keypoints->points[kept] = point;
		kept += integral_box(&sampler->integral, left, top, right, bottom) != 0;
	}
	keypoints->count = kept;
}

Matrix
pattern_describe(const Pattern *pattern, const Image *grey, const Settings *settings,
				 Keypoints *keypoints)
{
	float magnification = (float) setting_number(settings, "pattern_scale");
	double largest = largest_field(pattern, magnification, grey, keypoints);
	PatternSampler sampler = {pattern, magnification, grey->width, grey->height,
							  integral_image(grey, 1, largest)};

	drop_background(&sampler, keypoints);

	Matrix rows = descriptor_rows(keypoints->count, pattern->pair_count);
	Keypoint *points = keypoints->points;
	size_t kept = 0;

	for (size_t start = 0; start < keypoints->count; start += BATCH)
	{
		size_t count = MIN(BATCH, keypoints->count - start);

		check_interrupts();
		kept += Kernel(compare_fields)(&sampler, points + start, count, points + kept,
									   matrix_row(&rows, kept));
	}
	rows.rows = keypoints->count = kept;
	return rows;
}
