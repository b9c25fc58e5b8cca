/*
 * The chains of entities by which STEP ties products, their shapes and other files together. They
 * follow the CAx Implementor Forum's recommended practices. A "product" here is the entity
 * PRODUCT_DEFINITION.
 */
#pragma once

#include "importer/cad/entity.h"

/* Start one with {0}. */
typedef struct Entities
{
	Entity **items;
	size_t count, capacity;
} Entities;

void add_entity(Entities *list, Entity *entity);

bool is_product(const Entity *entity);
const char *product_name(const Entity *product);

/* The product whose own shape this representation is, or NULL. */
Entity *owner_of(Entity *representation);

/* A product's own representations. */
Entities representations_of(const Entity *product);

/* Those of its features, which mostly repeat or annotate the shape. */
Entities feature_representations_of(const Entity *product);

/* The relationship between two representations that places the component of a usage, or NULL. */
Entity *placing_of(const Entity *usage);

/* The name of the file that holds a product's shape, or NULL. */
const char *external_file_of(const Entity *product);

/* Whether it only stands for a document, as some programs have it. */
bool is_document(const Entity *product);

/* Whether an item is invisible: itself, by its style or by its layer. */
bool is_hidden(const Entity *item);
