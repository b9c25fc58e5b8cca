#include "support/tabletop.h"

Staged
stage_table(double tilt)
{
	Staged stage = {tilt, kinect_blank()};

	kinect_draw_table(&stage.ideal, tilt);
	stage.labels = mem_zero(image_area(&stage.ideal.distance), 1);
	return stage;
}

static Vec3
sides_of(const Mesh *mesh)
{
	Vec3 low = vec3_load(mesh->vertices), high = low;

	for (size_t i = 0; i < mesh->vertex_count; i++)
	{
		low = vec3_min(low, vec3_load(mesh->vertices + 3 * i));
		high = vec3_max(high, vec3_load(mesh->vertices + 3 * i));
	}
	return vec3_sub(high, low);
}

void
stage_add(Staged *stage, const Mesh *mesh, Vec3 place, double turn)
{
	Image *image = &stage->ideal.distance;
	const float *before = mem_copy(image->pixels, image_area(image), sizeof(float));
	Mat3 table = kinect_table_turn(stage->tilt);
	Mat3 spin = mat3_from_quaternion(cos(turn / 2), vec3(0, sin(turn / 2), 0));
	Mat3 both = mat3_product(&table, &spin);
	Vec3 sides = sides_of(mesh);
	Vec3 middle = mat3_apply(&table, vec3_add(place, vec3(0, sides.y / 2, 0)));

	kinect_draw(&stage->ideal, mesh, &both, vec3_add(middle, vec3(0, 0, KINECT_TABLE_DISTANCE)),
				vec3_length(sides) / 2);
	stage->count++;
	for (size_t i = 0; i < image_area(image); i++)
		if (image->pixels[i] != before[i])
			stage->labels[i] = (uint8_t) stage->count;
	mem_free(before);
}

DepthImage
stage_measure(const Staged *stage, int blur, Rng *rng)
{
	const float same_surface = 0.02F;
	DepthImage frame = kinect_measure(&stage->ideal, rng);
	Image *image = &frame.distance;
	float *sharp = mem_copy(image->pixels, image_area(image), sizeof(float));

	for (int y = blur; y < image->height - blur; y++)
		for (int x = blur; x < image->width - blur; x++)
		{
			const float *pixel = sharp + (ptrdiff_t) y * image->width + x;
			float sum = 0, count = 0;

			for (int v = -blur; v <= blur; v++)
				for (int u = -blur; u <= blur; u++)
					if (fabsf(pixel[v * image->width + u] - *pixel) < same_surface)
					{
						sum += pixel[v * image->width + u];
						count++;
					}
			image_row(image, y)[x] = roundf(1000 * sum / count) / 1000;
		}
	mem_free(sharp);
	return frame;
}

double
stage_overlap(const Staged *stage, const DepthImage *frame, int thing, const SceneObject *objects,
			  int count)
{
	int shown = 0;
	double best = 0;

	for (size_t i = 0; i < image_area(&frame->distance); i++)
		shown += stage->labels[i] == thing && frame->distance.pixels[i] > 0;
	for (const SceneObject *object = objects; object < objects + count; object++)
	{
		ScratchMark mark = scratch_mark();
		Image crop = depth_decode(object->crop).distance;
		int both = 0, taken = 0;

		for (int y = 0; y < crop.height; y++)
			for (int x = 0; x < crop.width; x++)
				if (image_row(&crop, y)[x] > 0)
				{
					taken++;
					both += stage->labels[(y + object->box.top) * frame->distance.width + x +
										  object->box.left] == thing;
				}
		best = fmax(best, (double) both / (shown + taken - both));
		scratch_release(mark);
	}
	return shown < 300 ? NAN : best;
}

Mesh
cylinder(double radius, double height, bool open)
{
	enum
	{
		SIDES = 32
	};
	double corners[2 * SIDES][3];
	uint32_t triangles[3 * SIDES][3];

	for (uint32_t i = 0; i < SIDES; i++)
	{
		uint32_t next = (i + 1) % SIDES, lid = open ? 0 : SIDES;
		double x = radius * cos(2 * M_PI * i / SIDES), z = radius * sin(2 * M_PI * i / SIDES);

		memcpy(corners[i], (double[]){x, 0, z}, sizeof(corners[i]));
		memcpy(corners[i + SIDES], (double[]){x, height, z}, sizeof(corners[i]));
		memcpy(triangles[i], (uint32_t[]){i, i + SIDES, next}, sizeof(triangles[i]));
		memcpy(triangles[i + SIDES], (uint32_t[]){next, i + SIDES, next + SIDES},
			   sizeof(triangles[i]));
		memcpy(triangles[i + 2 * SIDES], (uint32_t[]){lid, lid + next, lid + i},
			   sizeof(triangles[i]));
	}
	return mesh_from_arrays(corners[0], 2 * (size_t) SIDES, triangles[0], 3 * (size_t) SIDES);
}

Mesh
resized(const Mesh *mesh, double length, Vec3 *sides)
{
	Vec3 given = sides_of(mesh);
	double factor = length / MAX(given.x, MAX(given.y, given.z));
	double *corners = mem_alloc(3 * (size_t) mesh->vertex_count, sizeof(double));

	for (size_t i = 0; i < 3 * (size_t) mesh->vertex_count; i++)
		corners[i] = factor * mesh->vertices[i];
	*sides = vec3_scale(given, factor);
	return mesh_from_arrays(corners, mesh->vertex_count, mesh->triangles, mesh->triangle_count);
}
