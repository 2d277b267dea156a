// The fake of `store`, in memory. It is a part of `fake_host.h`, which is the one to include.
#pragma once

// In the order of their keys.
static paddock_service_store_list_entry_t fake_entries;

// Sets `at` to where the key is or would go, and says whether it is there.
static inline bool fake_find_key(full_string_t key, size_t *at) {
    *at = 0;
    while (*at < fake_entries.len && fake_order(fake_entries.ptr[*at].key, key) < 0) ++*at;
    return *at < fake_entries.len && fake_order(fake_entries.ptr[*at].key, key) == 0;
}

static inline bool fake_check_key(full_string_t key, call_error_t *error) {
    return (key.len >= 1 && key.len <= 1024) || fake_invalid(error, "a key is 1 byte to 1 KiB");
}

static inline bool fake_is_in_state(paddock_service_store_state_t state) {
    size_t at;
    if (!fake_find_key(state.key, &at)) return !state.value.is_some;
    return state.value.is_some &&
           !fake_order(fake_as_text(fake_entries.ptr[at].value), fake_as_text(state.value.val));
}

static inline void fake_change(paddock_service_store_state_t state) {
    size_t at;
    if (fake_find_key(state.key, &at)) {
        paddock_service_store_entry_free(&fake_entries.ptr[at]);
        FAKE_REMOVE(fake_entries, at);
    }
    if (!state.value.is_some) return;
    paddock_service_store_entry_t entry = {fake_copy(state.key), fake_copy_bytes(state.value.val)};
    FAKE_INSERT(fake_entries, at, entry);
}

bool paddock_service_store_get(full_string_t *key, full_option_list_u8_t *value,
                               call_error_t *error) {
    if (!fake_check_key(*key, error)) return false;
    size_t at;
    value->is_some = fake_find_key(*key, &at);
    if (value->is_some) value->val = fake_copy_bytes(fake_entries.ptr[at].value);
    return true;
}

bool paddock_service_store_scan(full_string_t *prefix, full_string_t *after, uint32_t limit,
                                bool reverse, paddock_service_store_list_entry_t *page,
                                call_error_t *error) {
    *page = (paddock_service_store_list_entry_t){0};
    for (size_t i = 0; i < fake_entries.len && page->len < limit && page->len < 1000; i++) {
        paddock_service_store_entry_t it = fake_entries.ptr[reverse ? fake_entries.len - 1 - i : i];
        full_string_t start = {it.key.ptr, prefix->len};
        if (it.key.len < prefix->len || fake_order(start, *prefix)) continue;
        if (after && (reverse ? fake_order(*after, it.key) : fake_order(it.key, *after)) <= 0) {
            continue;
        }
        paddock_service_store_entry_t copy = {fake_copy(it.key), fake_copy_bytes(it.value)};
        FAKE_INSERT(*page, page->len, copy);
    }
    return true;
}

bool paddock_service_store_commit(paddock_service_store_list_state_t *expected,
                                  paddock_service_store_list_state_t *changes, bool *made,
                                  call_error_t *error) {
    *made = true;
    for (size_t i = 0; i < expected->len; i++) {
        if (!fake_check_key(expected->ptr[i].key, error)) return false;
        *made = *made && fake_is_in_state(expected->ptr[i]);
    }
    for (size_t i = 0; i < changes->len; i++) {
        if (!fake_check_key(changes->ptr[i].key, error)) return false;
    }
    if (*made && fake_host.store_is_full) {
        return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_FAILED,
                            text_copy("the store is full"));
    }
    for (size_t i = 0; *made && i < changes->len; i++) fake_change(changes->ptr[i]);
    return true;
}
