#include "learn/familiarity.h"

#include "base/random.h"
#include "base/vector.h"

#define SKETCH 512
#define PROTOTYPES_IN_ALL 512
#define MOST_PER_CLASS 32

/* Of each class, in each sweep. */
#define MOST_ROWS 1500

/* The classes whose distances to each other set the scale. */
#define SAMPLED_CLASSES 64

/* Some methods are certain of everything; past this, certainty counts for no more. */
#define HIGHEST_LOGIT 5

/* Puts about nine in ten views of new shapes from known classes above 0.5. */
#define LENIENCY 1.2F

typedef struct Learner
{
	const TrainingSet *set;
	Familiarity result;
	uint32_t *counts;
	float *prototypes;
	uint32_t *members; /* of each prototype */
	double measured, sum, squares;
} Learner;

static int
sketch_length(int dim)
{
	return MIN(dim, SKETCH);
}

static void
fill_signs(float *signs, int dim)
{
	Rng rng = {0};

	for (int i = 0; i < dim; i++)
		signs[i] = rng_next(&rng) >> 63 ? -1 : 1;
}

static void
make_sketch(const Familiarity *familiarity, const float *x, float *restrict sketch)
{
	memset(sketch, 0, sketch_length(familiarity->dim) * sizeof(float));
	for (int first = 0; first < familiarity->dim; first += SKETCH)
		for (int i = 0, count = MIN(SKETCH, familiarity->dim - first); i < count; i++)
			sketch[i] += familiarity->signs[first + i] * x[first + i];
}

static const float *
prototype(const Familiarity *familiarity, size_t slot)
{
	return familiarity->prototypes + slot * sketch_length(familiarity->dim);
}

/* Returns the distance, and writes the prototype's slot. */
static float
nearest(const Familiarity *familiarity, const float *sketch, int label, size_t *slot)
{
	size_t first = (size_t) label * familiarity->per_class;
	float least = INFINITY;

	*slot = first;
	for (size_t i = first; i < first + familiarity->counts[label]; i++)
	{
		float square = KERNEL(squared_distance)(sketch, prototype(familiarity, i),
												sketch_length(familiarity->dim));

		if (square < least)
		{
			least = square;
			*slot = i;
		}
	}
	return sqrtf(least);
}

/* MacQueen's k-means: a class's first rows found its prototypes, and later ones move them. */
static void
absorb(Learner *learner, const float *sketch, int label)
{
	int length = sketch_length(learner->set->dim);
	size_t slot = (size_t) label * learner->result.per_class + learner->counts[label];

	if ((int) learner->counts[label] < learner->result.per_class)
		learner->counts[label]++;
	else
		nearest(&learner->result, sketch, label, &slot);

	float *centre = learner->prototypes + slot * length;
	float share = 1 / (float) ++learner->members[slot];

	for (int i = 0; i < length; i++)
		centre[i] += share * (sketch[i] - centre[i]);
}

static void
measure(Learner *learner, const float *sketch, int label)
{
	double distance = nearest(&learner->result, sketch, label, &(size_t){0});

	learner->measured++;
	learner->sum += distance;
	learner->squares += distance * distance;
}

static void
sweep(Learner *learner, bool held_out, void (*visit)(Learner *, const float *, int))
{
	const TrainingSet *set = learner->set;
	ScratchMark mark = scratch_mark();
	uint32_t *seen = scratch_zero(set->classes, sizeof(uint32_t));
	float *x = scratch_alloc(set->dim, sizeof(float));
	float sketch[SKETCH];

	for (size_t row = 0; row < set->rows; row++)
		if (set->held_out[row] == held_out && seen[set->labels[row]]++ < MOST_ROWS)
		{
			check_interrupts();
			training_row(set, row, x);
			make_sketch(&learner->result, x, sketch);
			visit(learner, sketch, (int) set->labels[row]);
		}
	scratch_release(mark);
}

/* The mean distance from a class's first prototype to the nearest of another class. */
static double
class_separation(const Familiarity *familiarity)
{
	int classes = familiarity->classes, sampled = MIN(classes, SAMPLED_CLASSES);
	double sum = 0;

	for (int i = 0; i < sampled; i++)
	{
		int label = i * classes / sampled;
		const float *own = prototype(familiarity, (size_t) label * familiarity->per_class);
		float least = INFINITY;

		check_interrupts();
		for (int other = 0; other < classes; other++)
			if (other != label)
				least = fminf(least, nearest(familiarity, own, other, &(size_t){0}));
		sum += least;
	}
	return sum / sampled;
}

/* Without held-out rows, a vector is usual if it is well within the way to the next class. */
static void
write_distances(const Learner *learner, Writer *model)
{
	double separation = class_separation(&learner->result);
	double usual = 0.6 * separation, spread = 0.15 * separation;

	if (learner->measured > 2)
	{
		usual = learner->sum / learner->measured;
		spread = sqrt(fmax(learner->squares / learner->measured - usual * usual, 0));
	}
	write_f32(model, (float) usual);
	write_f32(model, (float) fmax(spread, 0.05 * fmax(usual, separation) + 1e-20));
}

static int
prototypes_per_class(const TrainingSet *set)
{
	size_t mean_rows = (set->rows + set->classes - 1) / set->classes;

	return (int) CLAMP(MIN(mean_rows, (size_t) PROTOTYPES_IN_ALL / set->classes), 1,
					   MOST_PER_CLASS);
}

size_t
familiarity_bytes(const TrainingSet *set)
{
	return (3 + set->classes * (1 + (size_t) prototypes_per_class(set) * sketch_length(set->dim))) *
		   sizeof(float);
}

void
familiarity_train(const TrainingSet *set, Writer *model)
{
	ScratchMark mark = scratch_mark();
	int per_class = prototypes_per_class(set);
	size_t slots = (size_t) set->classes * per_class, numbers = slots * sketch_length(set->dim);
	float *signs = scratch_alloc(set->dim, sizeof(float));
	Learner learner = {set, .counts = scratch_zero(set->classes, sizeof(uint32_t)),
					   .prototypes = scratch_zero(numbers, sizeof(float)),
					   .members = scratch_zero(slots, sizeof(uint32_t))};

	report_progress("finding prototypes", 0, 0);
	fill_signs(signs, set->dim);
	learner.result = (Familiarity){set->dim,       set->classes,       per_class,
								   learner.counts, learner.prototypes, .signs = signs};
	sweep(&learner, false, absorb);
	sweep(&learner, true, measure);
	sweep(&learner, true, absorb);
	write_distances(&learner, model);
	write_u32(model, per_class);
	write_array(model, learner.counts, set->classes, sizeof(uint32_t));
	write_array(model, learner.prototypes, numbers, sizeof(float));
	scratch_release(mark);
}

Familiarity
familiarity_decode(Reader *reader, int dim, int classes)
{
	const float *distances = read_floats(reader, 2);
	Familiarity familiarity = {dim, classes, read_int(reader, 1, MOST_PER_CLASS),
							   .usual = distances[0], .spread = distances[1]};
	float *signs = mem_alloc(dim, sizeof(float));

	familiarity.counts = read_array(reader, classes, sizeof(uint32_t));
	familiarity.prototypes =
		read_floats(reader, (size_t) classes * familiarity.per_class * sketch_length(dim));
	for (int label = 0; label < classes; label++)
		if (familiarity.counts[label] > (uint32_t) familiarity.per_class)
			reader_reject(reader, "a class has too many prototypes");
	fill_signs(signs, dim);
	familiarity.signs = signs;
	return familiarity;
}

float
familiarity_of(const Familiarity *familiarity, const float *x, const float *probabilities)
{
	float sketch[SKETCH];
	int best = 0;

	for (int i = 1; i < familiarity->classes; i++)
		if (probabilities[i] > probabilities[best])
			best = i;
	make_sketch(familiarity, x, sketch);

	float distance = nearest(familiarity, sketch, best, &(size_t){0});
	float logit = fminf(logf(probabilities[best] / (1 - probabilities[best])), HIGHEST_LOGIT);
	float evidence = logit / 2 - (distance - familiarity->usual) / familiarity->spread + LENIENCY;

	return isnan(evidence) ? 0 : 1 / (1 + expf(-evidence));
}
