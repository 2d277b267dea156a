// The sampler's methods, and the state that `initialize` sets for them.
#pragma once

#include "method_table.h"

extern const method_entry_t METHODS[];
extern full_string_t greeting;
