// The sampler's methods, and the state that they share with its other exports.
#pragma once

#include "method_table.h"

#define TOTAL_URI "count://total"

// A string that is freed at the end of its block.
#define SCOPED __attribute__((cleanup(full_string_free))) full_string_t

extern const method_entry_t METHODS[];
extern full_string_t greeting;
extern int64_t total;

// Adds the integer in `json`, or 1 if that is empty.
bool add_to_total(full_string_t json, call_error_t *error);

// An owned greeting for the `name` in `arguments`.
full_string_t greeting_for(full_string_t arguments);
