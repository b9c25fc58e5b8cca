/* Runs the kernel's mesher, and keeps its model: that has the border even of a face that failed. */
#include "importer/cad/occt.h"

#include <BRepGProp.hxx>
#include <BRepMesh_Context.hxx>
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

/* Of the tolerance. The kernel's own 0.1 would make polygons of the thin rods in a large body. */
#define SHORTEST_STEP 1e-3

static size_t
run_mesher(Body *body, double tolerance, double angle)
{
	Handle(BRepMesh_Context) context = new BRepMesh_Context(IMeshTools_MeshAlgoType_Watson);
	IMeshTools_Parameters &parameters = context->ChangeParameters();

	/* Along edges, the kernel halves the angle. */
	parameters.Angle = 2 * angle;
	parameters.AngleInterior = 4 * angle;
	parameters.Deflection = parameters.DeflectionInterior = tolerance;
	parameters.MinSize = MAX(SHORTEST_STEP * tolerance, Precision::Confusion());
	context->SetShape(body->shape);
	TopExp::MapShapes(body->shape, TopAbs_FACE, body->faces);
	if (body->faces.IsEmpty())
		return 0;
	if (!context->BuildModel() || !context->DiscretizeEdges() || !context->HealModel() ||
		!context->PreProcessModel() || !context->DiscretizeFaces(Message_ProgressRange()) ||
		context->GetModel()->FacesNb() != body->faces.Extent())
		throw Standard_Failure("its faces are not valid");
	body->model = context->GetModel();
	return body->faces.Extent();
}

size_t
mesh_body(Body *body, double tolerance, double angle)
{
	return guarded("meshing a body", [&] { return run_mesher(body, tolerance, angle); });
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

static void
copy_triangles(const TopoDS_Face &face, FaceMesh *mesh)
{
	TopLoc_Location location;
	const Handle(Poly_Triangulation) &made = BRep_Tool::Triangulation(face, location);

	if (made.IsNull())
		return;
	mesh->points = scratch_array<FacePoint>(made->NbNodes());
	mesh->triangles = scratch_array<uint32_t>(3 * (size_t) made->NbTriangles());
	for (int i = 1; i <= made->NbNodes(); i++)
		mesh->points[mesh->point_count++] =
			face_point(made->Node(i).Transformed(location), made->UVNode(i));
	for (int i = 1; i <= made->NbTriangles(); i++, mesh->triangle_count++)
		for (int k = 0; k < 3; k++)
			mesh->triangles[3 * mesh->triangle_count + k] = made->Triangle(i)(k + 1) - 1;
}

/* Each edge gives all its points but the last, which is the first of the next edge. */
static void
copy_border(const IMeshData::IFaceHandle &face, FaceMesh *mesh)
{
	size_t room = 0;
	uint32_t count = 0;

	for (int w = 0; w < face->WiresNb(); w++)
		for (int e = 0; e < face->GetWire(w)->EdgesNb(); e++)
			room += face->GetWire(w)->GetEdge(e)->GetCurve()->ParametersNb();
	mesh->border = scratch_array<FacePoint>(room);
	mesh->loop_ends = scratch_array<uint32_t>(face->WiresNb());
	for (int w = 0; w < face->WiresNb(); w++)
	{
		const IMeshData::IWireHandle &wire = face->GetWire(w);
		uint32_t start = count;

		for (int e = 0; e < wire->EdgesNb(); e++)
		{
			TopAbs_Orientation sense = wire->GetEdgeOrientation(e);
			const IMeshData::ICurveHandle &curve = wire->GetEdge(e)->GetCurve();
			const IMeshData::IPCurveHandle &trace = wire->GetEdge(e)->GetPCurve(face.get(), sense);
			int last = MIN(curve->ParametersNb(), trace->ParametersNb()) - 1;

			for (int i = 0; i <= last && sense != TopAbs_INTERNAL; i++)
			{
				int at = sense == TopAbs_REVERSED ? last - i : i;
				FacePoint point = face_point(curve->GetPoint(at), trace->GetPoint(at));
				size_t node = trace->GetIndex(at) - 1;

				/* Moving to the face's own axes and back has rounded the node. */
				if (node < mesh->point_count)
					mesh->points[node] = point;
				if (i < last)
					mesh->border[count++] = point;
			}
		}
		if (count > start)
			mesh->loop_ends[mesh->loop_count++] = count;
	}
}

FaceMesh
face_mesh(const Body *body, size_t number)
{
	return guarded("meshing a face",
				   [&]
				   {
					   const IMeshData::IFaceHandle &face = body->model->GetFace((int) number);
					   const TopoDS_Shape &as_used =
						   body->faces(body->faces.FindIndex(face->GetFace()));
					   FaceMesh mesh = {};

					   copy_triangles(face->GetFace(), &mesh);
					   copy_border(face, &mesh);
					   mesh.reversed = as_used.Orientation() == TopAbs_REVERSED;
					   return mesh;
				   });
}

void
evaluate_face(const Body *body, size_t face, FacePoint *point)
{
	guarded("meshing a face",
			[&]
			{
				gp_Pnt2d uv(point->uv[0], point->uv[1]);

				*point = face_point(
					body->model->GetFace((int) face)->GetSurface()->Value(uv.X(), uv.Y()), uv);
			});
}

double
exact_face_area(const Body *body, size_t face)
{
	return guarded("measuring a face",
				   [&]
				   {
					   GProp_GProps properties;

					   BRepGProp::SurfaceProperties(body->model->GetFace((int) face)->GetFace(),
													properties);
					   return properties.Mass();
				   });
}

const char *
face_name(const Body *body, size_t face)
{
	TopLoc_Location location;
	const TopoDS_Face &shape = body->model->GetFace((int) face)->GetFace();
	auto origin = body->origins->ids.find(BRep_Tool::Surface(shape, location).get());

	if (origin == body->origins->ids.end())
		return text_printf("face %zu of a body", face + 1);
	return text_printf("%s%llu", body->origins->noun, (unsigned long long) origin->second);
}
