// Answers `methods` and `invoke` from one table.
#pragma once

#include "result.h"

typedef struct {
    const char *name;
    const char *description;
    const char *input_schema;
    const char *output_schema; // NULL unless the result is structured.
    bool (*run)(full_string_t arguments, call_output_t *output, call_error_t *error);
} method_entry_t;

// A table ends with an entry that has no name.
static inline bool list_methods(const method_entry_t *table,
                                exports_paddock_service_service_list_method_t *methods) {
    size_t count = 0;
    while (table[count].name) count++;
    methods->len = count;
    methods->ptr = count ? calloc(count, sizeof *methods->ptr) : NULL;
    if (count && !methods->ptr) abort();

    for (size_t i = 0; i < count; i++) {
        paddock_service_types_method_t *method = &methods->ptr[i];
        method->name = text_copy(table[i].name);
        method->description = text_copy(table[i].description);
        method->input_schema = text_copy(table[i].input_schema);
        method->output_schema.is_some = table[i].output_schema != NULL;
        if (table[i].output_schema) method->output_schema.val = text_copy(table[i].output_schema);
    }
    return true;
}

// Runs the named method. It frees `name` and `arguments`, as an export must.
static inline bool run_method(const method_entry_t *table, full_string_t *name,
                              full_string_t *arguments, call_output_t *output,
                              call_error_t *error) {
    while (table->name && !text_is(*name, table->name)) table++;
    bool succeeded = table->name ? table->run(*arguments, output, error)
                                 : return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND,
                                                text_copy("there is no such method"));
    full_string_free(name);
    full_string_free(arguments);
    return succeeded;
}
