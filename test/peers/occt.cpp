#include <BRepAlgoAPI_Cut.hxx>
#include <BRepAlgoAPI_Fuse.hxx>
#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_MakeEdge.hxx>
#include <BRepBuilderAPI_MakeFace.hxx>
#include <BRepBuilderAPI_MakeWire.hxx>
#include <BRepBuilderAPI_NurbsConvert.hxx>
#include <BRepBuilderAPI_Transform.hxx>
#include <BRepLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepOffsetAPI_MakePipeShell.hxx>
#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCone.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>
#include <BRepPrimAPI_MakeSphere.hxx>
#include <BRepPrimAPI_MakeTorus.hxx>
#include <BRep_Builder.hxx>
#include <Geom2d_Line.hxx>
#include <Geom_BSplineSurface.hxx>
#include <Geom_CylindricalSurface.hxx>
#include <IGESControl_Controller.hxx>
#include <IGESControl_Writer.hxx>
#include <Interface_Static.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Poly_Triangulation.hxx>
#include <STEPControl_Controller.hxx>
#include <STEPControl_Reader.hxx>
#include <STEPControl_Writer.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <gp_Circ.hxx>

#include <fstream>
#include <sstream>
#include <sys/mman.h>
#include <unistd.h>

extern "C"
{
#include "peers/occt.h"
}

static void
start_quietly()
{
	Message::DefaultMessenger()->ChangePrinters().Clear();
	STEPControl_Controller::Init();
	IGESControl_Controller::Init();
}

static TopoDS_Shape
rod(const gp_Pnt &base, const gp_Dir &axis, double radius, double length)
{
	return BRepPrimAPI_MakeCylinder(gp_Ax2(base, axis), radius, length);
}

static TopoDS_Shape
spring()
{
	gp_Vec2d turn(2 * M_PI, 3);
	TopoDS_Edge helix =
		BRepBuilderAPI_MakeEdge(new Geom2d_Line(gp_Pnt2d(), turn),
								new Geom_CylindricalSurface(gp_Ax3(), 10), 0, 5 * turn.Magnitude());

	BRepLib::BuildCurves3d(helix, 1e-5, GeomAbs_C2, 14, 200);

	BRepOffsetAPI_MakePipeShell pipe(BRepBuilderAPI_MakeWire(helix).Wire());
	gp_Circ section(gp_Ax2(gp_Pnt(10, 0, 0), gp_Dir(0, 20 * M_PI, 3)), 0.5);

	pipe.SetMode(true);
	pipe.Add(BRepBuilderAPI_MakeWire(BRepBuilderAPI_MakeEdge(section).Edge()).Wire());
	pipe.Build();
	pipe.MakeSolid();
	return pipe.Shape();
}

/* A cubic spline rises by 2/3 of a control point's height in each direction. */
static TopoDS_Shape
dimple()
{
	TColgp_Array2OfPnt poles(1, 103, 1, 103);
	TColStd_Array1OfReal knots(1, 107);
	TColStd_Array1OfInteger repeats(1, 107);

	for (int i = 1; i <= 103; i++)
		for (int j = 1; j <= 103; j++)
			poles(i, j) = gp_Pnt(i - 2, j - 2, i == 19 && j == 63 ? 9 : 0);
	for (int i = 1; i <= 107; i++)
		knots(i) = i;
	repeats.Init(1);
	return BRepBuilderAPI_MakeFace(
		new Geom_BSplineSurface(poles, knots, knots, repeats, repeats, 3, 3), 1e-7);
}

static TopoDS_Shape
plate(int holes)
{
	TopoDS_Compound drills;
	BRep_Builder builder;

	builder.MakeCompound(drills);
	for (int i = 1; i <= holes; i++)
		for (int j = 1; j <= holes; j++)
			builder.Add(drills, rod(gp_Pnt(100. * i / (holes + 1), 100. * j / (holes + 1), -1),
									gp::DZ(), 1, 7));
	return BRepAlgoAPI_Cut(BRepPrimAPI_MakeBox(100, 100, 5), drills);
}

static TopoDS_Shape
shape_of(const CadFile &file)
{
	switch (file.shape)
	{
		case CAD_BOX:
			return BRepPrimAPI_MakeBox(10, 20, 30);
		case CAD_CYLINDER:
			return BRepPrimAPI_MakeCylinder(10, 1);
		case CAD_CONE:
			return BRepPrimAPI_MakeCone(3, 0, 4);
		case CAD_SPHERE:
			return BRepPrimAPI_MakeSphere(10);
		case CAD_RING:
			return BRepPrimAPI_MakeTorus(100, 0.1);
		case CAD_HOLLOW:
			return BRepAlgoAPI_Cut(BRepPrimAPI_MakeBox(10, 10, 10),
								   BRepPrimAPI_MakeSphere(gp_Pnt(5, 5, 5), 2));
		case CAD_CROSS:
			return BRepAlgoAPI_Fuse(rod(gp_Pnt(-20, 0, 0), gp::DX(), 5, 40),
									rod(gp_Pnt(0, -20, 0), gp::DY(), 5, 40));
		case CAD_SPRING:
			return spring();
		case CAD_DIMPLE:
			return dimple();
		default:
			return plate(file.holes);
	}
}

Bytes
occt_write(CadFile file)
{
	const char *unit = file.unit ? file.unit : "MM";
	TopoDS_Shape shape = shape_of(file);
	gp_Trsf turn;
	std::ostringstream text;

	start_quietly();
	turn.SetRotation(gp_Ax1(gp::Origin(), gp_Dir(1, 2, 3)), file.turn);
	shape = BRepBuilderAPI_Transform(shape, turn, true);
	if (file.as_splines)
		shape = BRepBuilderAPI_NurbsConvert(shape);
	if (strncmp(file.format, "AP", 2) == 0)
	{
		int memory = memfd_create("step", 0); /* this writer takes only a path */
		const char *path = text_printf("/proc/self/fd/%d", memory);

		Interface_Static::SetCVal("write.step.schema", file.format);
		Interface_Static::SetCVal("write.step.unit", unit);

		STEPControl_Writer writer;

		writer.Transfer(shape, STEPControl_AsIs);
		writer.Write(path);
		text << std::ifstream(path).rdbuf();
		close(memory);
	}
	else
	{
		IGESControl_Writer writer(unit, strcmp(file.format, "solids") == 0);

		writer.AddShape(shape);
		writer.Write(text);
	}

	std::string bytes = text.str();

	return {(const uint8_t *) mem_copy(bytes.c_str(), bytes.size() + 1, 1), bytes.size()};
}

static TopoDS_Shape
read_step(Bytes step)
{
	start_quietly();

	std::istringstream stream(std::string((const char *) step.data, step.size));
	STEPControl_Reader reader;

	if (reader.ReadStream("", stream) == IFSelect_RetDone)
		reader.TransferRoots();
	return reader.OneShape();
}

static double
tolerance_of(const TopoDS_Shape &shape)
{
	Bnd_Box box;

	BRepBndLib::Add(shape, box);
	return MAX(1e-3 * sqrt(box.SquareExtent()), 1e-6);
}

double
occt_tolerance(Bytes step)
{
	return tolerance_of(read_step(step));
}

size_t
occt_mesh(Bytes step)
{
	TopoDS_Shape shape = read_step(step);
	BRepMesh_IncrementalMesh mesher(shape, tolerance_of(shape), false, OCCT_ANGLE);
	TopLoc_Location location;
	size_t count = 0;

	for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next())
		if (const auto &mesh = BRep_Tool::Triangulation(TopoDS::Face(face.Current()), location))
			count += mesh->NbTriangles();
	return count;
}
