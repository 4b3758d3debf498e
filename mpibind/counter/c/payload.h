/* The measures, which work out what a call sends from its arguments. */
#ifndef COMMBENCH_PAYLOAD_H
#define COMMBENCH_PAYLOAD_H

#include "counter.h"

#define X(name, arguments, role, measure, ...) struct traffic measure_##measure(struct call);
FUNCTIONS
#undef X

#endif
