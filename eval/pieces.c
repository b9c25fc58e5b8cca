/*
 * Makes test cases from meshes, for COPY. It reads rows of an id and a mesh as text. For each kind
 * that is an argument, it writes the id, the kind, an altered mesh, a cloud or NULL, and the
 * motion that took the original there:
 *
 *		half, third		50% and 30% of the area, on one side of a random plane
 *		scan			5,000 points of a half, with noise of 0.2% of the diameter and 10% outliers
 *		pimple, dent	a cone 0.5 high and up to 3 wide
 *		swelling		the same, as wide as the triangle that it stands on
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/standalone.h"
#include "match/align.h"
#include "support/pieces.h"

static void
print_hex(Bytes bytes)
{
	for (size_t i = 0; i < 2 * bytes.size; i++)
		(void) putchar_unlocked("0123456789abcdef"[bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}

static Bytes
parse_hex(const char *digits)
{
	size_t size = strcspn(digits, "\n") / 2;
	uint8_t *bytes = mem_zero(size, 1);

	for (size_t i = 0; i < 2 * size; i++)
		bytes[i / 2] = (uint8_t) (bytes[i / 2] << 4 | (digits[i] % 16 + (digits[i] > '9' ? 9 : 0)));
	return (Bytes){bytes, size};
}

static Mesh
altered(const Mesh *mesh, const char *kind, Rng *rng)
{
	Vec3 tip;

	if (strcmp(kind, "half") == 0 || strcmp(kind, "scan") == 0)
		return cut_piece(mesh, 0.5, rng);
	if (strcmp(kind, "third") == 0)
		return cut_piece(mesh, 0.3, rng);
	if (strcmp(kind, "swelling") == 0)
		return pimpled_copy(mesh, 0.5, INFINITY, rng, &tip);
	return pimpled_copy(mesh, strcmp(kind, "dent") == 0 ? -0.5 : 0.5, 3, rng, &tip);
}

static void
print_case(long long id, const Mesh *mesh, const char *kind)
{
	Rng rng = {hash64(kind, strlen(kind), (uint64_t) id)};
	double diameter = mesh_diagonal(mesh);
	Motion motion = random_motion(diameter, &rng);
	Affine map = motion_affine(&motion);
	Mesh copy = altered(mesh, kind, &rng);

	copy = moved_mesh(&copy, &motion);
	(void) printf("%lld\t%s\t", id, kind);
	print_hex(mesh_encode(&copy));
	(void) printf("\t");
	if (strcmp(kind, "scan") == 0)
	{
		Cloud cloud = noisy_cloud(&copy, 5000, 0.002 * diameter, 0.1, &rng);

		print_hex(cloud_encode(&cloud));
	}
	else
		(void) printf("\\N");
	(void) printf("\t{");
	for (int i = 0; i < 3; i++)
		(void) printf("{%.17g,%.17g,%.17g,%.17g},", map.m[i][0], map.m[i][1], map.m[i][2],
					  map.m[i][3]);
	(void) printf("{0,0,0,1}}\n");
}

int
main(int argc, char **argv)
{
	char *line = NULL, *digits;
	size_t capacity = 0;

	while (getline(&line, &capacity, stdin) > 0)
	{
		long long id = strtoll(line, &digits, 10);
		Mesh mesh = mesh_decode(parse_hex(digits + 1));

		for (int i = 1; i < argc; i++)
			print_case(id, &mesh, argv[i]);
		standalone_reset();
	}
	free(line);
	return 0;
}
