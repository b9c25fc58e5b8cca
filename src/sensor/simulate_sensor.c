/*
 * A family of structured-light and stereo sensors. Each view draws its own resolution and the
 * strength of each fault: ragged edges, noise, quantisation, loss at grazing angles, shadows and
 * holes. Perspective is left out, since rectifying undoes it.
 */
#include "sensor/simulate_sensor.h"

#include "sensor/sensor.h"

static Sensor
random_sensor(Rng *rng, int side)
{
	double pixels = 50 * pow(3.2, rng_uniform(rng));
	double noise = 0.2 * pow(7, rng_uniform(rng));
	Sensor sensor = {.step = (float) MAX(side / pixels, 1), .noise = (float) noise};

	sensor.jitter = (float) rng_between(rng, 0.1, 1.05);
	sensor.quantum = (float) (noise * rng_between(rng, 0.1, 2.5));
	sensor.max_slope = (float) (3 * pow(6, rng_uniform(rng)));
	sensor.shadow = (float) fmax(rng_between(rng, -0.1, 0.1), 0);
	sensor.holes = (int) rng_between(rng, -4, 12);
	return sensor;
}

/* A tile of noise with unit variance, in which neighbours are correlated. */
static const float *
noise_field(Rng *rng)
{
	const size_t area = (size_t) FIELD_SIDE * FIELD_SIDE;
	int8_t *white = scratch_alloc(area + FIELD_SIDE + 8, 1);
	float *field = scratch_alloc(FIELD_SIDE, sizeof(float[FIELD_STRIDE]));

	for (size_t i = 0; i < area + FIELD_SIDE + 8; i += 8)
		memcpy(white + i, &(uint64_t){rng_next(rng)}, 8);
	for (float *row = field; row < field + (ptrdiff_t) FIELD_SIDE * FIELD_STRIDE;
		 row += FIELD_STRIDE, white += FIELD_SIDE)
	{
		for (size_t i = 0; i < FIELD_SIDE; i++)
			row[i] = (float) (white[i] + white[i + 1] + white[i + FIELD_SIDE] +
							  white[i + FIELD_SIDE + 1]) /
					 148; /* the deviation of a sum of four random bytes */
		memcpy(row + FIELD_SIDE, row, sizeof(float[FIELD_STRIDE - FIELD_SIDE]));
	}
	return field;
}

/*
 * Erases what a nearer surface hides from the projector, which stands to one side. The edge of a
 * shadow recedes by `rise` with each pixel.
 */
static void
cast_shadows(Image *image, float rise)
{
	for (int y = 0; y < image->height; y++)
	{
		float *row = image_row(image, y);
		float horizon = INFINITY;

		for (int x = 0; x < image->width; x++, horizon += rise)
			if (row[x] > horizon)
				row[x] = 0;
			else if (row[x] > 0)
				horizon = row[x];
	}
}

static void
punch_hole(Image *image, Rng *rng)
{
	int centre_x = (int) rng_below(rng, (size_t) image->width);
	int centre_y = (int) rng_below(rng, (size_t) image->height);
	int radius = (int) (rng_between(rng, 0.01, 0.06) * MAX(image->width, image->height));

	for (int y = MAX(-radius, -centre_y); y <= radius && centre_y + y < image->height; y++)
		for (int x = MAX(-radius, -centre_x); x <= radius && centre_x + x < image->width; x++)
			if (x * x + y * y <= radius * radius)
				image_row(image, centre_y + y)[centre_x + x] = 0;
}

DepthImage
depth_simulate_sensor(const DepthImage *view, Rng *rng)
{
	PixelBox box = depth_data_box(view);
	int width = box.right - box.left;
	int height = box.bottom - box.top;

	if (width == 0)
		return *view;

	Sensor sensor = random_sensor(rng, MAX(width, height));
	const float *field = noise_field(rng);
	DepthImage seen = {scratch_image((int) ((float) width / sensor.step) + 3,
									 (int) ((float) height / sensor.step) + 3),
					   PROJECTION_ORTHOGRAPHIC, view->pixel_size * sensor.step};

	Kernel(sense_view)(view, box, &sensor, field, &seen.distance);
	if (sensor.shadow > 0)
		cast_shadows(&seen.distance, seen.pixel_size / sensor.shadow);
	for (int hole = 0; hole < sensor.holes; hole++)
		punch_hole(&seen.distance, rng);
	return depth_data_box(&seen).right > 0 ? depth_repair(&seen) : *view;
}
