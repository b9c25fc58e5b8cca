#include "match/diff.h"

#include "cloud/sample.h"
#include "render/thumbnail.h"

#define BALL_SAMPLES 512

/* The camera faces the surface at the largest change, from outside and a little to one side. */
static Vec3
facing_change(const Mesh *mesh, const Diff *diff)
{
	const Changes *changes = diff->added.largest >= diff->removed.largest && diff->added.count > 0
								 ? &diff->added
								 : &diff->removed;
	Cloud sample = mesh_sample(mesh, BALL_SAMPLES, 0, NULL);
	Ball ball = sample_ball(&sample);
	Vec3 outwards = vec3_scale(vec3_sub(changes->farthest, ball.centre), 1 / ball.radius);
	Mat3 squares = {0};
	double variances[3];

	/* The normal that prevails around the place, where near faces count most. */
	for (size_t i = 0; i < sample.count; i++)
	{
		Surfel surfel = cloud_surfel(&sample, i);
		double distance = vec3_length(vec3_sub(surfel.point, changes->farthest)) / ball.radius;

		mat3_add_square(&squares, surfel.normal, 1 / (1e-3 + distance * distance * distance));
	}

	Mat3 axes = mat3_eigenvectors(&squares, variances);
	Vec3 towards = {0};

	for (int k = 0; k < 3; k++)
		towards = vec3_step(towards, axes.row[k],
							copysign(k == 0 ? 1 : 0.4, vec3_dot(axes.row[k], outwards)));
	return vec3_unit(towards);
}

Bytes
diff_thumbnail(const Mesh *second, const Diff *diff, int size, const char *up)
{
	static const Layer colours[] = {
		{NULL, {205, 208, 214}}, {NULL, {226, 48, 40}}, {NULL, {24, 176, 72}}};
	const Changes *changes[] = {&diff->removed, &diff->added};
	ScratchMark mark = scratch_mark();
	Layer layers[3] = {colours[0]};
	Mesh meshes[2];
	int count = 1;

	layers[0].mesh = second;
	for (int i = 0; i < 2; i++)
		if (changes[i]->count > 0)
		{
			meshes[i] = changes_mesh(changes[i], "");
			layers[count] = colours[1 + i];
			layers[count++].mesh = &meshes[i];
		}

	Vec3 towards = count > 1 ? facing_change(second, diff) : vec3(0, 0, 0);
	Bytes png =
		layers_thumbnail(layers, count, size, up, vec3_length(towards) > 0 ? &towards : NULL);

	scratch_release(mark);
	return png;
}
