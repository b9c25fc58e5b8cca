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

/* What an entity is for. */
enum Use
{
	ANNOTATION = 1,
	PARAMETER_SPACE = 5,
	CONSTRUCTION = 6,
};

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

static bool
is_among(int number, std::initializer_list<int> numbers)
{
	return std::find(numbers.begin(), numbers.end(), number) != numbers.end();
}

/*
 * Surfaces of six kinds, trimmed ones, solids, faces and shells. A plane, type 108, counts if it is
 * bounded; else it is a datum.
 */
static bool
has_surface(const Item &item)
{
	return is_among(item->TypeNumber(), {114, 118, 120, 122, 128, 140, 143, 144, 186, 510, 514}) ||
		   (item->TypeNumber() == 108 && item->FormNumber() == 1);
}

/* Blocks, cylinders and so on, Boolean trees of them, and their instances. */
static bool
is_constructed_solid(const Item &item)
{
	return (item->TypeNumber() >= 150 && item->TypeNumber() <= 184) || item->TypeNumber() == 430;
}

/* The boundaries of trimmed surfaces, and the loops, faces and shells of solids. */
static bool
bounds_a_surface(const Item &item)
{
	return is_among(item->TypeNumber(), {141, 142, 143, 144, 186, 508, 510, 514});
}

/* Views, drawings, notes and properties also refer to geometry, but do not stand in for it. */
static bool
holds_geometry(const Item &item)
{
	return item->TypeNumber() < 200 || item->TypeNumber() > 500 || is_constructed_solid(item) ||
		   item->IsKind(STANDARD_TYPE(IGESBasic_Group)) ||
		   item->IsKind(STANDARD_TYPE(IGESBasic_SubfigureDef));
}

TopoDS_Shape
IgesReader::transfer(const Item &item)
{
	int first = process->NbMapped() + 1;
	TopoDS_Shape shape = TransferBRep::ShapeResult(actor->Transfer(item, process));
	Item lost = shape.IsNull() || !TopExp_Explorer(shape, TopAbs_FACE).More() ? item : nullptr;

	/*
	 * The kernel goes on without a boundary that it cannot read, and gives the untrimmed surface.
	 */
	for (int i = first; i <= process->NbMapped() && !lost; i++)
	{
		Item part = Item::DownCast(process->Mapped(i));

		if (part && bounds_a_surface(part) && process->Check(part)->HasFailed())
			lost = part;
	}
	if (lost)
		fail_hint(BAD_DATA, REPAIR_HINT,
				  "IGES entity D%d (type %d) could not be read, and would leave a hole",
				  model->DNum(lost), lost->TypeNumber());
	origins->note(shape, model->DNum(item));
	return shape;
}

/* A subfigure is mapped by its own matrix, scaled, moved, and mapped by the instance's matrix. */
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
	gp_GTrsf step;
	double scale = instance->HasScaleFactor() ? instance->ScaleFactor() : 1;

	step.SetVectorialPart(gp_Mat(scale, 0, 0, 0, scale, 0, 0, 0, scale));
	step.SetTranslationPart(instance->Translation());

	gp_GTrsf map = instance->Location() * step * definition->Location();

	for (int i = 0; i < 12; i++)
		use.map[i / 4][i % 4] = map.Value(i / 4 + 1, i % 4 + 1);
	return use;
}

void
IgesReader::gather(Gathering *gathering, const Item &item, int depth)
{
	if (depth > MAX_DEPTH)
		fail(PAST_LIMIT, "IGES file is nested deeper than the limit of %d levels", MAX_DEPTH);
	if (item.IsNull() || !gathering->seen.emplace(item.get(), true).second ||
		is_among(item->UseFlag(), {ANNOTATION, PARAMETER_SPACE, CONSTRUCTION}))
		return;

	if (item->BlankStatus() != 0)
		hidden += has_surface(item);
	else if (auto group = Handle(IGESBasic_Group)::DownCast(item))
		for (int i = 1; i <= group->NbEntities(); i++)
			gather(gathering, group->Entity(i), depth + 1);
	else if (auto instance = Handle(IGESBasic_SingularSubfigure)::DownCast(item))
		gathering->uses.push_back(use(instance, depth));
	else if (has_surface(item))
		BRep_Builder().Add(gathering->faces, transfer(item));
	else if (is_constructed_solid(item))
		fail_hint(UNSUPPORTED, "Export it with trimmed surfaces, or as STEP.",
				  "IGES entity D%d (type %d) is a kind of solid that cannot be read",
				  model->DNum(item), item->TypeNumber());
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

static bool
is_held(const Interface_Graph &graph, const Item &item)
{
	for (Interface_EntityIterator user = graph.Sharings(item); user.More(); user.Next())
		if (holds_geometry(Item::DownCast(user.Value())))
			return true;
	return false;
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
		if (!is_held(graph, reader.model->Entity(i)))
			roots.push_back(reader.model->Entity(i));

	Figure *top = reader.figure("", roots, 0);

	if (reader.hidden > 0)
		notice("left out the IGES file's hidden surfaces and solids: %zu", reader.hidden);
	return top;
}

Figure *
kernel_read_iges(Bytes file, double *metres)
{
	return guarded("reading the IGES file", [&] { return read_figures(file, metres); });
}
