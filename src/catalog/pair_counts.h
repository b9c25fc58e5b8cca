/*
 * Histograms of the pairs of points on a surface (after Wahl, Hillenbrand and Hirzinger 2003), in
 * millimetres and weighted by the area squared. Every pair on a piece is a pair on its whole, so
 * the piece's histogram lies under the whole's, bin by bin, wherever it was cut from.
 *
 * One table files pairs by their distance and three angles. The other files those on parallel faces
 * by the gap between the faces, to 2%: the wall thicknesses, steps and bores that a designer chose.
 * The signs of the normals play no part.
 */
#pragma once

#include "base/bytes.h"
#include "cloud/cloud.h"

typedef enum Grain
{
	COARSE, /* about 600 bytes, to scan */
	FINE,   /* about 6 kB, for a shortlist */
	GRAINS
} Grain;

enum
{
	ANGLES,
	GAPS,
	PAIR_TABLES
};

/* Rows are numbered by their length in millimetres, so those of all surfaces line up. */
typedef struct CountTable
{
	int first_row, rows;
	const uint8_t *levels; /* of each bin: the logarithm of the most that its count may be */
} CountTable;

typedef struct PairCounts
{
	int pair_level; /* the logarithm of the weight of one pair */
	CountTable tables[PAIR_TABLES];
} PairCounts;

/* A piece's bins, with the least that each count may be, and how much each should say. */
typedef struct PieceCounts
{
	PairCounts least;
	const uint8_t *weights[PAIR_TABLES];
	double total_weights[PAIR_TABLES];
	bool is_scan;
} PieceCounts;

/* Both write one for each grain, from mem_alloc(). `millimetres` is the length of their unit. */
void count_whole(const Mesh *mesh, double millimetres, PairCounts out[GRAINS]);
void count_mesh_piece(const Mesh *mesh, double millimetres, PieceCounts out[GRAINS]);

/* The same for a scan, whose normals are too rough for the table of gaps. */
void count_cloud_piece(const Cloud *cloud, double millimetres, PieceCounts out[GRAINS]);

/*
 * From 0 up: low if the piece's counts lie under the whole's, and lowest if only just. It may be
 * INFINITY once it must pass the bound.
 */
double containment_cost(const PieceCounts *piece, const PairCounts *whole, Grain grain,
						double bound);

void write_pair_counts(Writer *writer, const PairCounts *counts, Grain grain);
PairCounts read_pair_counts(Reader *reader, Grain grain);
