/* Distances between encodings. Both fail unless the two are alike, and are always finite. */
#pragma once

#include "base/cpu.h"
#include "encoder/shapevec.h"

/* 1 - a.b / (|a| |b|), from 0 to 2. A zero vector has no direction: it is at 1 from everything. */
double shapevec_cosine(const ShapeVec *a, const ShapeVec *b);

double shapevec_euclidean(const ShapeVec *a, const ShapeVec *b);
double shapevec_norm(const ShapeVec *vec);

typedef struct Products
{
	double ab, aa, bb;
} Products;

/* In single precision, for two vectors of one length: both of floats, or both of halves. */
DECLARE_KERNEL(Products, vector_products, (const ShapeVec *a, const ShapeVec *b));
DECLARE_KERNEL(double, vector_squared_gap, (const ShapeVec *a, const ShapeVec *b));
