#include "learn/familiarity.h"

#include "base/random.h"
#include "learn/method/exemplars.h"
#include "learn/method/margins.h"
#include "learn/method/scores.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

#define SKETCH 512
#define PROTOTYPES_IN_ALL 512
#define MOST_PER_CLASS 32

/* Of each class, in each sweep. */
#define MOST_ROWS 1500

#define FEWEST_VALIDATION_ROWS 5

/* The classes whose distances to each other set the scale. */
#define SAMPLED_CLASSES 64

/* Some methods are certain of everything; past this, certainty counts for no more. */
#define HIGHEST_LOGIT 5

/* Without held-out rows: the usual distance and its deviation, over that between classes. */
#define GUESSED_DISTANCE 0.6
#define GUESSED_SPREAD 0.15

/* Held-out rows that are nearly alike must not make the smallest difference look strange. */
#define LEAST_SPREAD 0.05

/* The threshold is at least this far below the usual evidence. */
#define LENIENCY 1.2F

typedef struct Learner
{
	const TrainingSet *set;
	Familiarity result;
	uint32_t *counts;
	float *prototypes;
	uint32_t *members; /* of each prototype */
	float *lengths;    /* the mean of its members' */
	float *x;
	float sketch[SKETCH];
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
		Kernel(add_products)(sketch, familiarity->signs + first, x + first,
							 MIN(SKETCH, familiarity->dim - first));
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
	Exemplars prototypes = {.dim = sketch_length(familiarity->dim),
							.values = familiarity->prototypes};
	float squares[MOST_PER_CLASS], least = INFINITY;

	Kernel(exemplar_distances)(&prototypes, first, familiarity->counts[label], sketch, squares);
	*slot = first;
	for (size_t i = 0; i < familiarity->counts[label]; i++)
	{
		*slot = squares[i] < least ? first + i : *slot;
		least = MIN(squares[i], least);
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

	Kernel(scale)(centre, 1 - share, length);
	Kernel(add_scaled)(centre, share, sketch, length);
	learner->lengths[slot] +=
		share * (sqrtf(Kernel(dot)(sketch, sketch, length)) - learner->lengths[slot]);
}

/* The mean of scattered vectors is short, and so about as near to a stranger as to any of them. */
static void
restore_lengths(Learner *learner)
{
	size_t length = sketch_length(learner->set->dim);

	for (size_t slot = 0; slot < (size_t) learner->set->classes * learner->result.per_class; slot++)
	{
		Kernel(normalise)(learner->prototypes + slot * length, length);
		Kernel(scale)(learner->prototypes + slot * length, learner->lengths[slot], length);
	}
}

static const float *
sketch_row(Learner *learner, size_t row)
{
	check_interrupts();
	training_row(learner->set, row, learner->x);
	make_sketch(&learner->result, learner->x, learner->sketch);
	return learner->sketch;
}

static void
absorb_rows(Learner *learner, bool held_out)
{
	const TrainingSet *set = learner->set;
	uint32_t *seen = scratch_zero(set->classes, sizeof(uint32_t));

	for (size_t row = 0; row < set->rows; row++)
		if (set->held_out[row] == held_out && seen[set->labels[row]]++ < MOST_ROWS)
			absorb(learner, sketch_row(learner, row), (int) set->labels[row]);
	restore_lengths(learner);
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

static float
evidence(const Familiarity *familiarity, float distance, float probability)
{
	float logit = fminf(logf(probability / (1 - probability)), HIGHEST_LOGIT);

	return fmaxf(logit, -HIGHEST_LOGIT * 4) / 2 -
		   (distance - familiarity->usual) / familiarity->spread;
}

/* Sets the usual distance, its spread and the threshold. */
static void
calibrate(Learner *learner, const float *confidences)
{
	const TrainingSet *set = learner->set;
	Familiarity *result = &learner->result;
	Validation validation = validation_choose(set);
	double separation = class_separation(result) + 1e-20, count = (double) validation.count;
	double sum = 0, squares = 0, usual_evidence = 0;
	float values[MOST_VALIDATION_ROWS];

	result->usual = (float) (GUESSED_DISTANCE * separation);
	result->spread = (float) (GUESSED_SPREAD * separation);
	result->threshold = -LENIENCY;
	if (!validation.skip || validation.count < FEWEST_VALIDATION_ROWS)
		return;
	for (size_t i = 0; i < validation.count; i++)
	{
		values[i] = nearest(result, sketch_row(learner, validation.rows[i]),
							(int) set->labels[validation.rows[i]], &(size_t){0});
		sum += values[i];
		squares += (double) values[i] * values[i];
	}
	result->usual = (float) (sum / count);
	result->spread = (float) fmax(sqrt(fmax(squares - sum * sum / count, 0) / count),
								  LEAST_SPREAD * fmax(result->usual, separation));
	for (size_t i = 0; i < validation.count; i++)
	{
		values[i] = evidence(result, values[i], confidences[i]);
		usual_evidence += values[i] / count;
	}
	sort_floats(values, validation.count);
	result->threshold = fminf(values[validation.count / 10], (float) usual_evidence - LENIENCY);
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
	return (4 + set->classes * (1 + (size_t) prototypes_per_class(set) * sketch_length(set->dim))) *
		   sizeof(float);
}

void
familiarity_train(const TrainingSet *set, const Calibration *calibration, Writer *model)
{
	ScratchMark mark = scratch_mark();
	int per_class = prototypes_per_class(set);
	size_t slots = (size_t) set->classes * per_class, numbers = slots * sketch_length(set->dim);
	float *signs = scratch_alloc(set->dim, sizeof(float));
	Learner learner = {set,
					   .x = scratch_alloc(set->dim, sizeof(float)),
					   .counts = scratch_zero(set->classes, sizeof(uint32_t)),
					   .prototypes = scratch_zero(numbers, sizeof(float)),
					   .members = scratch_zero(slots, sizeof(uint32_t)),
					   .lengths = scratch_zero(slots, sizeof(float))};

	report_progress("finding prototypes", 0, 0);
	fill_signs(signs, set->dim);
	learner.result = (Familiarity){set->dim,       set->classes,       per_class,
								   learner.counts, learner.prototypes, .signs = signs};
	absorb_rows(&learner, false);
	calibrate(&learner, calibration->confidences);
	absorb_rows(&learner, true);
	write_f32(model, learner.result.usual);
	write_f32(model, learner.result.spread);
	write_f32(model, learner.result.threshold);
	write_u32(model, per_class);
	write_array(model, learner.counts, set->classes, sizeof(uint32_t));
	write_array(model, learner.prototypes, numbers, sizeof(float));
	scratch_release(mark);
}

Familiarity
familiarity_decode(Reader *reader, int dim, int classes)
{
	const float *scale = read_floats(reader, 3);
	Familiarity familiarity = {dim,
							   classes,
							   read_int(reader, 1, MOST_PER_CLASS),
							   .usual = scale[0],
							   .spread = scale[1],
							   .threshold = scale[2]};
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
	int best = first_largest(probabilities, familiarity->classes);

	make_sketch(familiarity, x, sketch);

	float distance = nearest(familiarity, sketch, best, &(size_t){0});
	float surplus = evidence(familiarity, distance, probabilities[best]) - familiarity->threshold;

	return isnan(surplus) ? 0 : 1 / (1 + expf(-surplus));
}
