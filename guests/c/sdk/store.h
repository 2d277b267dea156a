// Reads and writes one key of the binding's store, whose values are any bytes.
//
// For a scan or a batch, use `paddock_service_store_scan` and `paddock_service_store_commit`.
#pragma once

#include "result.h"

// A key with a value, or absent if that is NULL. It borrows both.
static inline paddock_service_store_state_t store_state(full_string_t key,
                                                        const full_string_t *value) {
    paddock_service_store_state_t state = {.key = key};
    if (value) state.value = (full_option_list_u8_t){true, {value->ptr, value->len}};
    return state;
}

// Sets `value` to an owned copy of the key's bytes, which is empty if it is not `found`.
static inline bool store_get(full_string_t key, full_string_t *value, bool *found,
                             call_error_t *error) {
    full_option_list_u8_t stored;
    if (!paddock_service_store_get(&key, &stored, error)) return false;
    *found = stored.is_some;
    *value = *found ? (full_string_t){stored.val.ptr, stored.val.len} : (full_string_t){0};
    return true;
}

// Gives a key a value, or with NULL removes it.
static inline bool store_set(full_string_t key, const full_string_t *value, call_error_t *error) {
    paddock_service_store_state_t change = store_state(key, value);
    paddock_service_store_list_state_t expected = {0}, changes = {&change, 1};
    bool made;
    return paddock_service_store_commit(&expected, &changes, &made, error);
}

// The same, but only if the key has the value `old`, or with NULL is absent.
static inline bool store_swap(full_string_t key, const full_string_t *old,
                              const full_string_t *value, bool *swapped, call_error_t *error) {
    paddock_service_store_state_t before = store_state(key, old), after = store_state(key, value);
    paddock_service_store_list_state_t expected = {&before, 1}, changes = {&after, 1};
    return paddock_service_store_commit(&expected, &changes, swapped, error);
}
