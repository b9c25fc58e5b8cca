/* The table of classification methods. */
#pragma once

#include "learn/method/method.h"

extern const MethodTable classifier_table;
