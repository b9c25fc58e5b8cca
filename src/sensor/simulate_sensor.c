/*
 * A family of structured-light and stereo sensors. Each view draws its own resolution and the
 * strength of each fault: ragged edges, noise, quantisation, loss at grazing angles, shadows and
 * holes. Perspective is left out, since rectifying undoes it.
 */
#include "sensor/sensor.h"

#define FIELD_SIDE 64

/* Lengths are in the sensor's pixels. */
typedef struct Sensor
{
	float step;      /* a sensor's pixel, in those of the view */
	float jitter;    /* of each pixel's line of sight */
	float noise;     /* in depth */
	float quantum;   /* likewise */
	float max_slope; /* steeper surfaces return nothing */
	float shadow;    /* its width for each unit of the jump that casts it */
	int holes;
} Sensor;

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
	float *field = scratch_alloc(area, sizeof(float));

	for (size_t i = 0; i < area + FIELD_SIDE + 8; i += 8)
		memcpy(white + i, &(uint64_t){rng_next(rng)}, 8);
	for (size_t i = 0; i < area; i++)
		field[i] =
			(float) (white[i] + white[i + 1] + white[i + FIELD_SIDE] + white[i + FIELD_SIDE + 1]) /
			148; /* the deviation of a sum of four random bytes */
	return field;
}

/* Parts of the tile that are far apart serve as independent fields. */
static float
field_at(const float *field, int x, int y, int part)
{
	return field[(y + 21 * part) % FIELD_SIDE * FIELD_SIDE + (x + 13 * part) % FIELD_SIDE];
}

/* The slope through a pixel, from the neighbour that is likelier to be on its own surface. */
static float
slope_at(const float *pixel, ptrdiff_t offset)
{
	float before = *pixel - pixel[-offset];
	float after = pixel[offset] - *pixel;

	if (pixel[-offset] == 0 || pixel[offset] == 0)
		return pixel[-offset] > 0 ? before : pixel[offset] > 0 ? after : 0;
	return fabsf(before) < fabsf(after) ? before : after;
}

static float
measure(const DepthImage *view, const Sensor *sensor, float u, float v, const float random[4])
{
	const Image *image = &view->distance;
	int x = (int) (u + sensor->jitter * sensor->step * random[0] + 0.5F);
	int y = (int) (v + sensor->jitter * sensor->step * random[1] + 0.5F);

	if (x < 1 || y < 1 || x >= image->width - 1 || y >= image->height - 1)
		return 0;

	const float *pixel = image_row(image, y) + x;

	if (*pixel == 0)
		return 0;

	float across = slope_at(pixel, 1);
	float down = slope_at(pixel, image->width);
	float limit = sensor->max_slope * view->pixel_size * (1 + 0.2F * random[2]);
	float width = sensor->step * view->pixel_size;
	float quantum = sensor->quantum * width;

	if (across * across + down * down > limit * limit)
		return 0;

	/* Jitter is meant to fray the edges. On a slope it also changes the distance, so half of that
	 * is undone. */
	float z = *pixel + 0.5F * (across * (u - (float) x) + down * (v - (float) y)) +
			  sensor->noise * width * random[3];

	return MAX(quantum * (float) (int64_t) (z / quantum + 0.5F), quantum);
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

	for (int y = 0; y < seen.distance.height; y++)
		for (int x = 0; x < seen.distance.width; x++)
			image_row(&seen.distance, y)[x] =
				measure(view, &sensor, (float) box.left + (float) (x - 1) * sensor.step,
						(float) box.top + (float) (y - 1) * sensor.step,
						(const float[]){field_at(field, x, y, 0), field_at(field, x, y, 1),
										field_at(field, x, y, 2), field_at(field, x, y, 3)});
	if (sensor.shadow > 0)
		cast_shadows(&seen.distance, seen.pixel_size / sensor.shadow);
	for (int hole = 0; hole < sensor.holes; hole++)
		punch_hole(&seen.distance, rng);
	return depth_data_box(&seen).right > 0 ? depth_repair(&seen) : *view;
}
