/* Starts the kernel, and sorts the faces that it has read into bodies. */
#include "importer/cad/occt.h"

#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_Sewing.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <Geom_Surface.hxx>
#include <IGESControl_Controller.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <OSD.hxx>
#include <STEPControl_Controller.hxx>
#include <ShapeAlgo.hxx>
#include <ShapeAlgo_AlgoContainer.hxx>
#include <ShapeAlgo_ToolContainer.hxx>
#include <ShapeFix_Shape.hxx>
#include <ShapeFix_Wire.hxx>
#include <Standard_Version.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

#include <vector>

/* Of the size. Exporters leave gaps of up to about 0.01 mm in a part of 100 mm. */
#define WIDEST_SEWN_GAP 1e-4

/*
 * The kernel counts references with atomic instructions, which take a sixth of its time. The
 * sandbox allows only one thread, so the dynamic linker is given plain ones in their place. From
 * 7.8 on these functions are inline, and cannot be replaced.
 */
#if OCC_VERSION_HEX < 0x070800
void
Standard_Transient::IncrementRefCounter() const
{
	myRefCount_++;
}

Standard_Integer
Standard_Transient::DecrementRefCounter() const
{
	return --myRefCount_;
}
#endif

/*
 * The kernel repairs each body that it reads. A mesh can do without the search for edges that
 * cross, whose time grows as the square of the number of holes in a face.
 */
struct Repairs : ShapeAlgo_ToolContainer
{
	Handle(ShapeFix_Shape) FixShape() const override
	{
		Handle(ShapeFix_Shape) repair = new ShapeFix_Shape;

		repair->FixWireTool()->FixNonAdjacentIntersectingEdgesMode() = 0;
		return repair;
	}
};

void
kernel_start(void)
{
	/* The kernel prints to the standard output, where the reply goes. */
	Message::DefaultMessenger()->ChangePrinters().Clear();
	std::cout.setstate(std::ios::badbit);
	stdout = stderr;

	/* It expects to recover from its own crashes on bad geometry, as exceptions. */
	OSD::SetSignal(false);
	STEPControl_Controller::Init();
	IGESControl_Controller::Init();
	ShapeAlgo::AlgoContainer()->SetToolContainer(new Repairs);
}

void
Origins::note(const TopoDS_Shape &faces, uint64_t id)
{
	TopLoc_Location location;

	for (TopExp_Explorer face(faces, TopAbs_FACE); face.More(); face.Next())
		ids.emplace(BRep_Tool::Surface(TopoDS::Face(face.Current()), location).get(), id);
}

static double
size_of(const TopoDS_Shape &shape)
{
	Bnd_Box box;

	BRepBndLib::Add(shape, box, false);
	box.SetGap(0);
	return sqrt(box.SquareExtent());
}

static bool
is_closed(const TopoDS_Shape &shape)
{
	for (TopExp_Explorer shell(shape, TopAbs_SHELL); shell.More(); shell.Next())
		if (!BRep_Tool::IsClosed(shell.Current()))
			return false;
	return shape.ShapeType() != TopAbs_FACE;
}

/* The solids, the shells that are in no solid, and the faces that are in no shell. */
static std::vector<TopoDS_Shape>
pieces_of(const TopoDS_Shape &shape)
{
	std::vector<TopoDS_Shape> pieces;
	TopAbs_ShapeEnum outer = TopAbs_SHAPE;

	for (TopAbs_ShapeEnum kind : {TopAbs_SOLID, TopAbs_SHELL, TopAbs_FACE})
	{
		for (TopExp_Explorer piece(shape, kind, outer); piece.More(); piece.Next())
			pieces.push_back(piece.Current());
		outer = kind;
	}
	return pieces;
}

BodyList
bodies_of(const TopoDS_Shape &shape, const std::shared_ptr<const Origins> &origins)
{
	std::vector<Body *> bodies;
	TopoDS_Compound open;
	BRep_Builder builder;

	builder.MakeCompound(open);
	for (const TopoDS_Shape &piece : pieces_of(shape))
		if (is_closed(piece))
			bodies.push_back(new Body{piece, origins});
		else
			builder.Add(open, piece);
	if (open.NbChildren() > 0)
	{
		BRepBuilderAPI_Sewing sewing(WIDEST_SEWN_GAP * size_of(open));

		for (TopExp_Explorer face(open, TopAbs_FACE); face.More(); face.Next())
			sewing.Add(face.Current());
		sewing.Perform();
		for (const TopoDS_Shape &piece : pieces_of(sewing.SewedShape()))
			bodies.push_back(new Body{piece, origins});
	}
	return {(Body **) mem_copy(bodies.data(), bodies.size(), sizeof(Body *)), bodies.size()};
}

double
body_size(const Body *body)
{
	return guarded("measuring a body", [&] { return size_of(body->shape); });
}

BodyKind
body_kind(const Body *body)
{
	if (body->shape.ShapeType() == TopAbs_SOLID)
		return SOLID_BODY;
	return is_closed(body->shape) ? CLOSED_SHEET : OPEN_SHEET;
}

void
free_body(Body *body)
{
	delete body;
}
