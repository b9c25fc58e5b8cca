/* Encoders as arguments and as parts of other models. */
#pragma once

#include "pg/models.h"

#include "utils/jsonb.h"

#include "encoder/encoder.h"

extern const ModelType encoder_type;

/* Finds the encoder that made a vector, in shape_encoders or built in. */
bool encoder_with_id(FunctionCallInfo fcinfo, uint64_t id, Model *out);

/* Fails if there is none of that name. */
Model builtin_encoder(const char *name);

/* Adds the keys of model_info(encoder) to the object being built. */
void push_encoder_info(JsonbParseState **state, const Encoder *encoder);

/* maintenance_work_mem. */
size_t training_memory(void);
