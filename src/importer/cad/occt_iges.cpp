/* Reads an IGES file with the kernel, one visible surface or solid at a time. */
#include "importer/cad/occt.h"

#include <BRep_Builder.hxx>
#include <IGESBasic_Group.hxx>
#include <IGESBasic_SingularSubfigure.hxx>
#include <IGESBasic_SubfigureDef.hxx>
#include <IGESControl_Reader.hxx>
#include <IGESData_IGESModel.hxx>
#include <IGESToBRep_Actor.hxx>
#include <Interface_Check.hxx>
#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <TCollection_HAsciiString.hxx>
#include <TopExp_Explorer.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_WorkSession.hxx>
#include <gp_GTrsf.hxx>

#include <algorithm>
#include <vector>

#define MAX_DEPTH 100 /* of groups and subfigures; a circle of them ends here too */

using Item = Handle(IGESData_IGESEntity);

enum EntityType
{
	PLANE = 108,
	FIRST_PRIMITIVE = 150, /* blocks, cylinders and so on, and Boolean trees of them */
	LAST_PRIMITIVE = 184,
	SOLID = 186,
	FACE = 510,
	SOLID_INSTANCE = 430,
};

/* The "use" of an entity that is model geometry, and of one within a subfigure. */
#define USE_GEOMETRY 0
#define USE_DEFINITION 2

struct Gathering
{
	TopoDS_Compound faces;
	std::vector<FigureUse> uses;
	std::unordered_map<const void *, bool> seen;
};

struct IgesReader
{
	Handle(IGESData_IGESModel) model;
	Handle(IGESToBRep_Actor) actor = new IGESToBRep_Actor;
	Handle(Transfer_TransientProcess) process = new Transfer_TransientProcess;
	std::shared_ptr<Origins> origins =
		std::make_shared<Origins>(Origins{"the face of entity D", {}});
	std::unordered_map<const void *, Figure *> subfigures;
	size_t hidden = 0;

	Figure *figure(const char *name, const std::vector<Item> &items, int depth);
	void gather(Gathering *gathering, const Item &item, int depth);
	FigureUse use(const Handle(IGESBasic_SingularSubfigure) & instance, int depth);
	TopoDS_Shape transfer(const Item &item);
};

/* Planes that are not trimmed are datums, and curves and notes are no surface. */
static bool
has_surface(const Item &item)
{
	static const int types[] = {114, 118, 120, 122, 128, 140, 143, 144, SOLID, FACE, 514};

	return std::find(std::begin(types), std::end(types), item->TypeNumber()) != std::end(types) ||
		   (item->TypeNumber() == PLANE && item->FormNumber() == 1);
}

TopoDS_Shape
IgesReader::transfer(const Item &item)
{
	TopoDS_Shape shape = TransferBRep::ShapeResult(actor->Transfer(item, process));

	if (shape.IsNull() || !TopExp_Explorer(shape, TopAbs_FACE).More())
		fail_hint(BAD_DATA, REPAIR_HINT,
				  "IGES entity D%d (type %d) could not be read, and would leave a hole",
				  model->DNum(item), item->TypeNumber());
	origins->note(shape, model->DNum(item));
	return shape;
}

/* A subfigure is scaled, then moved, and then mapped by the instance's matrix. */
FigureUse
IgesReader::use(const Handle(IGESBasic_SingularSubfigure) & instance, int depth)
{
	Handle(IGESBasic_SubfigureDef) definition = instance->Subfigure();

	if (definition.IsNull())
		fail(BAD_DATA, "invalid IGES file: entity D%d places a subfigure that is not in the file",
			 model->DNum(instance));
	if (!subfigures.count(definition.get()))
	{
		std::vector<Item> items;
		const char *name = definition->Name() ? definition->Name()->ToCString() : "";

		for (int i = 1; i <= definition->NbEntities(); i++)
			items.push_back(definition->AssociatedEntity(i));

		Figure *made = figure(name, items, depth + 1);

		subfigures[definition.get()] = made;
	}

	FigureUse use = {subfigures[definition.get()], {}};
	gp_GTrsf matrix = instance->Location();
	gp_XYZ origin = instance->Translation();
	double scale = instance->HasScaleFactor() ? instance->ScaleFactor() : 1;

	matrix.Transforms(origin);
	for (int i = 0; i < 3; i++)
	{
		for (int j = 0; j < 3; j++)
			use.map[i][j] = scale * matrix.Value(i + 1, j + 1);
		use.map[i][3] = origin.Coord(i + 1);
	}
	return use;
}

void
IgesReader::gather(Gathering *gathering, const Item &item, int depth)
{
	if (depth > MAX_DEPTH)
		fail(PAST_LIMIT, "IGES file is nested deeper than the limit of %d levels", MAX_DEPTH);
	if (item.IsNull() || !gathering->seen.emplace(item.get(), true).second ||
		(item->UseFlag() != USE_GEOMETRY && item->UseFlag() != USE_DEFINITION && has_surface(item)))
		return;

	int type = item->TypeNumber();

	if (item->BlankStatus() != 0)
		hidden += has_surface(item);
	else if (auto group = Handle(IGESBasic_Group)::DownCast(item))
		for (int i = 1; i <= group->NbEntities(); i++)
			gather(gathering, group->Entity(i), depth + 1);
	else if (auto instance = Handle(IGESBasic_SingularSubfigure)::DownCast(item))
		gathering->uses.push_back(use(instance, depth));
	else if (has_surface(item))
		BRep_Builder().Add(gathering->faces, transfer(item));
	else if ((type >= FIRST_PRIMITIVE && type <= LAST_PRIMITIVE) || type == SOLID_INSTANCE)
		fail_hint(UNSUPPORTED, "Export it with trimmed surfaces, or as STEP.",
				  "IGES entity D%d (type %d) is a kind of solid that cannot be read",
				  model->DNum(item), type);
}

Figure *
IgesReader::figure(const char *name, const std::vector<Item> &items, int depth)
{
	Gathering gathering;

	BRep_Builder().MakeCompound(gathering.faces);
	for (const Item &item : items)
		gather(&gathering, item, depth);

	size_t count = gathering.uses.size();
	Figure figure = {text_printf("%s", name), bodies_of(gathering.faces, origins),
					 (FigureUse *) mem_copy(gathering.uses.data(), count, sizeof(FigureUse)), count,
					 nullptr};

	return (Figure *) mem_copy(&figure, 1, sizeof(figure));
}

static Figure *
read_figures(Bytes file, double *metres)
{
	IGESControl_Reader parser;
	IgesReader reader;
	std::vector<Item> roots;

	/* The parser takes only a file's name, but reads the standard input if that is empty. */
	stdin = fmemopen((void *) file.data, file.size, "r");
	if (!stdin || parser.ReadFile("") != IFSelect_RetDone)
		fail(BAD_DATA, "invalid IGES file: its sections could not be read");
	reader.model = parser.IGESModel();
	reader.actor->SetModel(reader.model);
	reader.process->SetModel(reader.model);
	*metres = reader.model->GlobalSection().UnitValue() / 1000;

	const Interface_Graph &graph = parser.WS()->Graph();

	for (int i = 1; i <= reader.model->NbEntities(); i++)
		if (graph.Sharings(reader.model->Entity(i)).NbEntities() == 0)
			roots.push_back(reader.model->Entity(i));

	Figure *top = reader.figure("", roots, 0);

	if (reader.hidden > 0)
		notice("left out %zu hidden surfaces or solids of the IGES file", reader.hidden);
	return top;
}

Figure *
kernel_read_iges(Bytes file, double *metres)
{
	return guarded("reading the IGES file", [&] { return read_figures(file, metres); });
}
