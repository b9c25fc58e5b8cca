/*
 * The text form of a shapevec. Plain numbers are written [1,2.5,-3e-08]. Any other vector starts
 * with its subject, its encoder and its kind of number: mesh:00c1a81dd73fa3ae:half[0.0312,-0.1].
 */
#pragma once

#include "encoder/shapevec.h"

/* Validates fully. The values are in scratch memory. */
ShapeVec shapevec_parse(const char *text);

/* Writes digits that strtof() reads back exactly, at most FLOAT_TEXT_MAX, and returns how many. */
typedef int FloatPrinter(float value, char *out);

#define FLOAT_TEXT_MAX 15

/* Writes a string of at most shapevec_text_size() bytes that parses to the same bits. */
size_t shapevec_text_size(const ShapeVec *vec);
void shapevec_print(const ShapeVec *vec, FloatPrinter *print_float, char *out);
