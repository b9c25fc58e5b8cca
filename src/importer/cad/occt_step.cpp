/*
 * Hands parsed entities to the kernel's STEP translator, as the records that its own parser would
 * make: one for each list, which comes before the record that holds it.
 */
#include "importer/cad/occt.h"

#include <Interface_Check.hxx>
#include <STEPControl_ActorRead.hxx>
#include <Standard_Version.hxx>
#include <StepAP214.hxx>
#include <StepAP214_Protocol.hxx>
#include <StepData_StepModel.hxx>
#include <StepData_StepReaderData.hxx>
#include <StepData_StepReaderTool.hxx>
#include <TransferBRep.hxx>
#include <TransferBRep_ShapeBinder.hxx>
#include <Transfer_TransientProcess.hxx>

#include <charconv>
#include <vector>

extern "C"
{
#include "importer/cad/entity.h"
}

struct Records
{
	Handle(StepData_StepReaderData) data;
	int count = 0, parameter_count = 0;
	std::vector<int> lists; /* the records of those that still await their holder */

	void add(const Value &list, char sign, int number);
};

static void
count_lists(const Value &list, int *lists, int *items)
{
	*lists += 1;
	*items += (int) list.count;
	for (uint32_t i = 0; i < list.count; i++)
		if (list.items[i].kind == VALUE_LIST || list.items[i].kind == VALUE_RECORD)
			count_lists(list.items[i], lists, items);
}

static Interface_ParamType
parameter_type(ValueKind kind)
{
	switch (kind)
	{
		case VALUE_UNSET:
			return Interface_ParamVoid;
		case VALUE_INTEGER:
			return Interface_ParamInteger;
		case VALUE_REAL:
			return Interface_ParamReal;
		case VALUE_ENUMERATION:
			return Interface_ParamEnum;
		default:
			return Interface_ParamMisc;
	}
}

/* An entity is labelled "#n", the further records of a complex one "#0", and a list "$n". */
void
Records::add(const Value &list, char sign, int number)
{
	const Value *end = list.items + list.count;
	size_t first = lists.size(), next = first;
	char label[16] = {sign};

	for (const Value *item = list.items; item < end; item++)
		if (item->kind == VALUE_LIST || item->kind == VALUE_RECORD)
		{
			add(*item, '$', 0);
			lists.push_back(count);
		}
	count++;
	std::to_chars(label + 1, label + sizeof(label) - 1, sign == '$' ? count : number);
	data->SetRecord(count, label, *list.text ? list.text : "(", (int) list.count);
	for (const Value *item = list.items; item < end; item++)
		if (item->kind == VALUE_LIST || item->kind == VALUE_RECORD)
			data->AddParam(count, "$1", Interface_ParamSub, lists[next++]);
		else if (item->kind == VALUE_REFERENCE)
			data->AddParam(count, item->text, Interface_ParamIdent, (int) item->entity->number);
		else if (item->kind == VALUE_STRING)
			data->AddParam(count, "''", Interface_ParamText);
		else
			data->AddParam(count, item->text, parameter_type(item->kind));
	data->InitParams(count);
	lists.resize(first);
}

/* The model's entities have the same numbers as ours. */
static Handle(StepData_StepModel) model_of(Entity *const *entities, size_t count)
{
	Handle(StepData_StepModel) model = new StepData_StepModel;
	Records records;
	int lists = 0, items = 0;

	for (size_t i = 0; i < count; i++)
		for (uint32_t k = 0; k < entities[i]->record_count; k++)
			count_lists(entities[i]->records[k], &lists, &items);
	records.data = new StepData_StepReaderData(0, lists, items);
	for (size_t i = 0; i < count; i++)
		for (uint32_t k = 0; k < entities[i]->record_count; k++)
			records.add(entities[i]->records[k], '#', k == 0 ? (int) i + 1 : 0);

	StepData_StepReaderTool tool(records.data, StepAP214::Protocol());

	tool.SetErrorHandle(true);
	tool.Prepare();
	tool.LoadModel(model);
	return model;
}

/* The first complaint about an entity, or about one that it is built from. */
static const char *
find_fault(const Handle(Transfer_TransientProcess) & process, const Value *values, uint32_t count,
		   int depth)
{
	const char *fault = nullptr;

	for (uint32_t i = 0; i < count && depth > 0 && !fault; i++)
		if (values[i].kind == VALUE_REFERENCE)
		{
			const Entity *entity = values[i].entity;
			int number = (int) entity->number;
			Handle(Interface_Check) check = process->Model()->Check(number, true);

			if (!check || !check->HasFailed())
				check = process->Check(process->Model()->Value(number));
			fault = find_fault(process, entity->records, entity->record_count, depth - 1);
			if (!fault && check && check->HasFailed())
				fault =
					text_printf("OpenCASCADE says of #%llu (%.60s): %.200s.",
								(unsigned long long) entity->id, type_of(entity), check->CFail(1));
		}
		else if (values[i].count > 0)
			fault = find_fault(process, values[i].items, values[i].count, depth);
	return fault;
}

static BodyList
transfer(Entity *const *entities, size_t count)
{
	enum
	{
		LEVELS_BELOW_A_FACE = 5 /* bound, loop, oriented edge, edge, curve */
	};
	Handle(StepData_StepModel) model = model_of(entities, count);
	Handle(Transfer_TransientProcess) process = new Transfer_TransientProcess((int) count);
#if OCC_VERSION_HEX >= 0x070800
	Handle(STEPControl_ActorRead) actor = new STEPControl_ActorRead(model);
#else
	Handle(STEPControl_ActorRead) actor = new STEPControl_ActorRead;
#endif
	auto origins = std::make_shared<Origins>(Origins{"face #", {}});

	process->SetModel(model);

	TopoDS_Shape shape = TransferBRep::ShapeResult(actor->Transfer(model->Value(1), process));

	for (size_t i = 0; i < count; i++)
	{
		const Entity *entity = entities[i];

		if (!(entity->marks & MUST_TRANSFER))
			continue;

		/*
		 * One that was made, and then removed by the repairs as having no size, has a null result.
		 */
		auto made =
			Handle(TransferBRep_ShapeBinder)::DownCast(process->Find(model->Value((int) i + 1)));

		if (made.IsNull())
		{
			const char *fault =
				find_fault(process, entity->records, entity->record_count, LEVELS_BELOW_A_FACE);

			fail_detail(BAD_DATA, fault ? fault : "", REPAIR_HINT,
						"STEP entity #%llu (%.60s) could not be read, and would leave a hole",
						(unsigned long long) entity->id, type_of(entity));
		}
		origins->note(made->Result(), entity->id);
	}
	return shape.IsNull() ? BodyList{} : bodies_of(shape, origins);
}

BodyList
kernel_read_step(Entity *const *entities, size_t count)
{
	return guarded("reading a body", [&] { return transfer(entities, count); });
}
