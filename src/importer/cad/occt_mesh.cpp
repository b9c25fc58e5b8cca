/* Runs the kernel's mesher one step at a time: edges for a whole body, and a face on request. */
#include "importer/cad/occt.h"

#include <BRepGProp.hxx>
#include <BRepMesh_Context.hxx>
#include <BRepMesh_MeshAlgoFactory.hxx>
#include <BRep_Tool.hxx>
#include <GProp_GProps.hxx>
#include <Geom_Surface.hxx>
#include <IMeshData_Curve.hxx>
#include <IMeshData_Edge.hxx>
#include <IMeshData_Face.hxx>
#include <IMeshData_PCurve.hxx>
#include <IMeshData_Wire.hxx>
#include <Poly_Triangulation.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>

/* Of the tolerance. The kernel's own 0.1 would make polygons of the thin rods in a large body. */
#define SHORTEST_STEP 1e-3

#define AREA_PRECISION 1e-3

static IMeshTools_Parameters
parameters_of(Fineness fineness)
{
	IMeshTools_Parameters parameters;

	/* Along edges, the kernel halves the angle and the tolerance. */
	parameters.Angle = parameters.AngleInterior = 2 * fineness.angle;
	parameters.Deflection = parameters.DeflectionInterior = fineness.tolerance;
	parameters.MinSize = MAX(SHORTEST_STEP * fineness.tolerance, Precision::Confusion());
	return parameters;
}

size_t
mesh_edges(Body *body, Fineness fineness)
{
	return guarded("meshing a body",
				   [&]
				   {
					   BRepMesh_Context context(IMeshTools_MeshAlgoType_Watson);

					   TopExp::MapShapes(body->shape, TopAbs_FACE, body->faces);
					   if (body->faces.IsEmpty())
						   return 0;
					   context.ChangeParameters() = parameters_of(body->fineness = fineness);
					   context.SetShape(body->shape);

					   /* Healing cuts edges finer where their segments would cross. */
					   if (!context.BuildModel() || !context.DiscretizeEdges() ||
						   !context.HealModel() ||
						   context.GetModel()->FacesNb() != body->faces.Extent())
						   throw Standard_Failure("its faces are not valid");
					   body->model = context.GetModel();
					   return body->faces.Extent();
				   });
}

static const IMeshData::IFaceHandle &
model_of(const BodyFace *face)
{
	return face->body->model->GetFace((int) face->number);
}

static FacePoint
face_point(const gp_Pnt &xyz, const gp_Pnt2d &uv)
{
	return {{xyz.X(), xyz.Y(), xyz.Z()}, {uv.X(), uv.Y()}};
}

template <typename Item>
static Item *
scratch_array(size_t count)
{
	return (Item *) scratch_alloc(count, sizeof(Item));
}

/*
 * Calls visit(point, node) for the points of a loop's edges, in order, but for each edge's last:
 * that is the first of the next. Node is the point's number in the kernel's mesh, if it has one.
 */
template <typename Visit>
static void
walk_loop(const IMeshData::IFaceHandle &face, int loop, Visit visit)
{
	const IMeshData::IWireHandle &wire = face->GetWire(loop);

	for (int e = 0; e < wire->EdgesNb(); e++)
	{
		TopAbs_Orientation sense = wire->GetEdgeOrientation(e);
		const IMeshData::ICurveHandle &curve = wire->GetEdge(e)->GetCurve();
		const IMeshData::IPCurveHandle &trace = wire->GetEdge(e)->GetPCurve(face.get(), sense);
		int last = MIN(curve->ParametersNb(), trace->ParametersNb()) - 1;

		for (int i = 0; i < last && sense != TopAbs_INTERNAL; i++)
		{
			int at = sense == TopAbs_REVERSED ? last - i : i;

			visit(face_point(curve->GetPoint(at), trace->GetPoint(at)), trace->GetIndex(at) - 1);
		}
	}
}

static Outline
outline_of(const IMeshData::IFaceHandle &face)
{
	Outline outline = {};
	size_t room = 0;
	int missing = 0;

	for (TopExp_Explorer edge(face->GetFace(), TopAbs_EDGE); edge.More(); edge.Next())
		missing += edge.Current().Orientation() != TopAbs_EXTERNAL;
	for (int w = 0; w < face->WiresNb(); w++)
		for (int e = 0; e < face->GetWire(w)->EdgesNb(); e++, missing--)
			room += face->GetWire(w)->GetEdge(e)->GetCurve()->ParametersNb();
	outline.lacks_edges = missing > 0;
	outline.points = scratch_array<FacePoint>(room);
	outline.loop_ends = scratch_array<uint32_t>(face->WiresNb());
	for (int w = 0; w < face->WiresNb(); w++)
	{
		size_t start = outline.point_count;

		walk_loop(face, w,
				  [&](FacePoint point, int) { outline.points[outline.point_count++] = point; });
		if (outline.point_count > start)
			outline.loop_ends[outline.loop_count++] = (uint32_t) outline.point_count;
	}
	return outline;
}

BodyFace
body_face(const Body *body, size_t number)
{
	return guarded("meshing a face",
				   [&]
				   {
					   const IMeshData::IFaceHandle &face = body->model->GetFace((int) number);
					   const TopoDS_Shape &as_used =
						   body->faces(body->faces.FindIndex(face->GetFace()));

					   return BodyFace{body,
									   number,
									   body->fineness,
									   outline_of(face),
									   face->GetSurface()->GetType() == GeomAbs_Plane,
									   as_used.Orientation() == TopAbs_REVERSED};
				   });
}

static FaceMesh
run_mesher(const IMeshData::IFaceHandle &face, const IMeshTools_Parameters &parameters)
{
	TopLoc_Location location;
	FaceMesh mesh = {};

	if (face->IsSet(IMeshData_Failure))
		return mesh;
	BRepMesh_MeshAlgoFactory()
		.GetAlgo(face->GetSurface()->GetType(), parameters)
		->Perform(face, parameters, Message_ProgressRange());

	const Handle(Poly_Triangulation) &made = BRep_Tool::Triangulation(face->GetFace(), location);

	if (made.IsNull())
		return mesh;
	mesh.points = scratch_array<FacePoint>(made->NbNodes());
	mesh.triangles = scratch_array<uint32_t>(3 * (size_t) made->NbTriangles());
	for (int i = 1; i <= made->NbNodes(); i++)
		mesh.points[mesh.point_count++] =
			face_point(made->Node(i).Transformed(location), made->UVNode(i));
	for (int i = 1; i <= made->NbTriangles(); i++, mesh.triangle_count++)
		for (int k = 0; k < 3; k++)
			mesh.triangles[3 * mesh.triangle_count + k] = made->Triangle(i)(k + 1) - 1;

	/* The way to the face's own axes and back has rounded the points of the outline. */
	for (int w = 0; w < face->WiresNb(); w++)
		walk_loop(face, w,
				  [&](FacePoint point, size_t node)
				  {
					  if (node < mesh.point_count)
						  mesh.points[node] = point;
				  });
	return mesh;
}

FaceMesh
kernel_face_mesh(const BodyFace *face)
{
	return guarded("meshing a face",
				   [&] { return run_mesher(model_of(face), parameters_of(face->fineness)); });
}

double *
face_knots(const BodyFace *face, int axis, size_t *count)
{
	return guarded("meshing a face",
				   [&]
				   {
					   const Handle(BRepAdaptor_Surface) &surface = model_of(face)->GetSurface();
					   int pieces = axis == 0 ? surface->NbUIntervals(GeomAbs_CN)
											  : surface->NbVIntervals(GeomAbs_CN);
					   double *ends = scratch_array<double>(pieces + 1);
					   TColStd_Array1OfReal array(*ends, 1, pieces + 1);

					   if (axis == 0)
						   surface->UIntervals(array, GeomAbs_CN);
					   else
						   surface->VIntervals(array, GeomAbs_CN);
					   *count = MAX(pieces - 1, 0);
					   return ends + 1;
				   });
}

void
evaluate_face(const BodyFace *face, FacePoint *point, double normal[3])
{
	guarded("meshing a face",
			[&]
			{
				gp_Pnt2d uv(point->uv[0], point->uv[1]);
				gp_Pnt xyz;
				gp_Vec along_u, along_v;

				model_of(face)->GetSurface()->D1(uv.X(), uv.Y(), xyz, along_u, along_v);
				*point = face_point(xyz, uv);
				along_u.Crossed(along_v).Coord(normal[0], normal[1], normal[2]);
			});
}

double
exact_face_area(const BodyFace *face)
{
	return guarded("measuring a face",
				   [&]
				   {
					   GProp_GProps properties;

					   BRepGProp::SurfaceProperties(model_of(face)->GetFace(), properties,
													AREA_PRECISION);
					   return properties.Mass();
				   });
}

const char *
face_name(const BodyFace *face)
{
	TopLoc_Location location;
	const TopoDS_Face &shape = model_of(face)->GetFace();
	auto origin = face->body->origins->ids.find(BRep_Tool::Surface(shape, location).get());

	if (origin == face->body->origins->ids.end())
		return text_printf("face %zu of a body", face->number + 1);
	return text_printf("%s%llu", face->body->origins->noun, (unsigned long long) origin->second);
}
