/*
 * locate_weights FOLDER FILE...: fits the judges of src/locate/clues.c to the examples that
 * locate_scenes wrote, and writes their weights into the folder. The weights steer the search that
 * yields the examples, so collect and fit in turn; docs/locate.md has the commands.
 */
#include <stdio.h>
#include <stdlib.h>

#include "lib/lessons.h"
#include "locate_examples.h"

#define STEPS 150000

/* It keeps a net from leaning on fine differences, which hold for the simulator and no camera. */
#define JITTER 0.15F

static void
read_examples(Lessons *lessons, const char *path, int judge)
{
	FILE *file = fopen(path, "rb");
	Example example;

	while (file && fread(&example, sizeof(example), 1, file) == 1)
		if (stage_judge(example.stage) == judge)
			lessons_add(lessons, example.clues + judges[judge].first, example.right, 1);
	if (!file || fclose(file) != 0)
		fail(BAD_ARGUMENT, "cannot read %s", path);
}

static void
fit_judge(int number, const char *out, char **paths, int count)
{
	const Judge *judge = &judges[number];
	Lessons lessons = {(int) (judge->end - judge->first), .steps = STEPS, .jitter = JITTER};
	size_t size = NET_WEIGHTS(lessons.clues);
	float *weights = mem_alloc(size * (size_t) judge->nets, sizeof(float));

	for (int i = 0; i < count; i++)
		read_examples(&lessons, paths[i], number);
	if (lessons.count == 0)
		fail(BAD_ARGUMENT, "there are no examples");
	for (; lessons.seed < (unsigned) judge->nets; lessons.seed++)
		lessons_fit(&lessons, weights + lessons.seed * size);
	write_weights(out, weights, (int) size * judge->nets);
	free(lessons.rows);
}

int
main(int argc, char **argv)
{
	static const char *const names[JUDGE_COUNT] = {"ranking", "checking", "scoring"};

	if (argc < 3)
		fail(BAD_ARGUMENT, "usage: locate_weights FOLDER FILE...");
	for (int i = 0; i < JUDGE_COUNT; i++)
		fit_judge(i, text_printf("%s/%s_weights.inc", argv[1], names[i]), argv + 2, argc - 2);
	return 0;
}
