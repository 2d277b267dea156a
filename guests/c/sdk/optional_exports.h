// Defines the optional exports that a service does not offer, since the world has them all.
//
// Include it in one file. To offer an interface, define its macro first, write its functions, and
// list it in the identity's `offers`: the host calls no others.
#pragma once

#include "full.h"

#ifndef OFFERS_INSTRUCTIONS
void exports_paddock_service_instructions_instructions(full_string_t *instructions) {
    *instructions = (full_string_t){0};
}
#endif

#ifndef OFFERS_STOP
void exports_paddock_service_stop_stop(void) {}
#endif
