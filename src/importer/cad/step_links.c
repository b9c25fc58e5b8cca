#include "importer/cad/step_links.h"

#include <strings.h>

#define DEFINITION "PRODUCT_DEFINITION"
#define WITH_DOCUMENTS "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"

void
add_entity(Entities *list, Entity *entity)
{
	list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof(Entity *));
	list->items[list->count++] = entity;
}

bool
is_product(const Entity *entity)
{
	return is_a(entity, DEFINITION) || is_a(entity, WITH_DOCUMENTS);
}

/* Links that bear on no shape may be broken, so this does not fail on one. */
static Entity *
referent_if_any(const Entity *entity, const char *type, int index)
{
	const Value *value = attribute(entity, type, index);

	return value->kind == VALUE_REFERENCE ? value->entity : NULL;
}

/* A product has an identifier, such as a part number, and a name. Either may be blank. */
const char *
product_name(const Entity *product)
{
	const Entity *version = referent_if_any(product, DEFINITION, 2);
	const Entity *identity =
		version ? referent_if_any(version, "PRODUCT_DEFINITION_FORMATION", 2) : NULL;

	if (!identity)
		return "";

	const char *name = string_in(attribute(identity, "PRODUCT", 1));

	return name[0] ? name : string_in(attribute(identity, "PRODUCT", 0));
}

static Entity *
find_owner(const Entity *representation)
{
	EACH_USER(link, representation, "SHAPE_DEFINITION_REPRESENTATION")
	{
		const Entity *shape = referent_if_any(link, "PROPERTY_DEFINITION_REPRESENTATION", 0);
		Entity *owner = shape && is_a(shape, "PRODUCT_DEFINITION_SHAPE")
							? referent_if_any(shape, "PROPERTY_DEFINITION", 2)
							: NULL;

		if (owner && is_product(owner))
			return owner;
	}
	return NULL;
}

/* An assembly's representation is asked for once for each component, and has as many users. */
Entity *
owner_of(Entity *representation)
{
	if (!(representation->marks & OWNER_IS_KNOWN))
		representation->owner = find_owner(representation);
	representation->marks |= OWNER_IS_KNOWN;
	return representation->owner;
}

static void
add_representations(Entities *list, const Entity *property)
{
	EACH_USER(link, property, "SHAPE_DEFINITION_REPRESENTATION")
		add_entity(list, referent(link, "PROPERTY_DEFINITION_REPRESENTATION", 1));
}

Entities
representations_of(const Entity *product)
{
	Entities list = {0};

	EACH_USER(shape, product, "PRODUCT_DEFINITION_SHAPE")
		add_representations(&list, shape);
	return list;
}

Entities
feature_representations_of(const Entity *product)
{
	Entities list = {0};

	EACH_USER(shape, product, "PRODUCT_DEFINITION_SHAPE")
		EACH_USER(feature, shape, "SHAPE_ASPECT")
			EACH_USER(property, feature, "PROPERTY_DEFINITION")
				add_representations(&list, property);
	return list;
}

Entity *
placing_of(const Entity *usage)
{
	EACH_USER(shape, usage, "PRODUCT_DEFINITION_SHAPE")
		EACH_USER(link, shape, "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION")
			return referent(link, "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION", 0);
	return NULL;
}

static const char *
name_of_file(const Entity *file)
{
	static const char type[] = "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT";

	EACH_USER(location, file, type)
	{
		const char *name = string_in(attribute(location, type, 0));

		if (name[0])
			return name;
	}
	return string_in(attribute(file, "DOCUMENT", 0));
}

/* A product may also have drawings and data sheets. */
static const char *
name_if_geometry(const Entity *file)
{
	if (!type_contains(file, "DOCUMENT"))
		return NULL;

	const char *name = name_of_file(file);
	const Entity *kind = referent_if_any(file, "DOCUMENT", 3);

	EACH_USER(property, file, "PROPERTY_DEFINITION")
		if (strcasecmp(string_in(attribute(property, "PROPERTY_DEFINITION", 0)),
					   "external definition") == 0)
			return name;
	if (kind && strcasecmp(string_in(attribute(kind, "DOCUMENT_TYPE", 0)), "geometry") == 0)
		return name;
	return strcasestr(name, ".stp") || strcasestr(name, ".step") ? name : NULL;
}

static const char *
associated_file_of(const Entity *product)
{
	const Value *files =
		is_a(product, WITH_DOCUMENTS) ? attribute(product, WITH_DOCUMENTS, -1) : NULL;
	const char *name = NULL;

	for (uint32_t i = 0; files && i < files->count && !name; i++)
		name = name_if_geometry(entity_in(product, &files->items[i]));
	return name;
}

/* A document under version control is itself a product, which has the files. */
static const char *
file_of_document(const Entity *document)
{
	EACH_USER(link, document, "DOCUMENT_PRODUCT_EQUIVALENCE")
		EACH_USER(product, referent(link, "DOCUMENT_PRODUCT_ASSOCIATION", 3), WITH_DOCUMENTS)
			return associated_file_of(product);
	return name_if_geometry(document);
}

const char *
external_file_of(const Entity *product)
{
	const char *name = associated_file_of(product);

	EACH_USER(link, product, "APPLIED_DOCUMENT_REFERENCE")
		name = name ? name : file_of_document(referent(link, "DOCUMENT_REFERENCE", 0));
	return name;
}

bool
is_document(const Entity *product)
{
	const Entity *version = referent_if_any(product, DEFINITION, 2);

	return version && first_user(version, "DOCUMENT_PRODUCT_EQUIVALENCE");
}

static bool
is_declared_invisible(const Entity *entity)
{
	EACH_USER(declaration, entity, "INVISIBILITY")
		if (declaration->record_count == 1) /* else it holds only in some view */
			return true;
	return false;
}

static bool
is_invisible_with_layer(const Entity *entity)
{
	EACH_USER(layer, entity, "PRESENTATION_LAYER_ASSIGNMENT")
		if (is_declared_invisible(layer))
			return true;
	return is_declared_invisible(entity);
}

/* Saved views give an item several styles. It is hidden if none of them shows it. */
bool
is_hidden(const Entity *item)
{
	bool styled = false, shown = false;

	EACH_USER(style, item, "STYLED_ITEM")
	{
		styled = true;
		shown |= !is_invisible_with_layer(style);
	}
	return (styled && !shown) || is_invisible_with_layer(item);
}
