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

// An owned copy of a string argument, which is empty if it is absent.
full_string_t string_argument(full_string_t arguments, const char *name);

// A string or bytes, for `%.*s`.
#define SPAN(text) (int)(text).len, (text).len ? (const char *)(text).ptr : ""

#define METHOD(name) bool name(full_string_t arguments, call_output_t *output, call_error_t *error)

// In durable.c.
METHOD(swap_value);
METHOD(move_value);
METHOD(scan);
METHOD(remind);
METHOD(cancel);
METHOD(list_timers);
METHOD(look_ahead);

// In others.c.
METHOD(run_script);
METHOD(start_script);
METHOD(tell);
METHOD(end_process);
METHOD(list_processes);
METHOD(call_method);
METHOD(list_granted_methods);
METHOD(get_time_left);
