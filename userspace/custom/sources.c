// SPDX-License-Identifier: GPL-2.0
/* The source that the tool carries. Being inside the program, it always matches the program. */
#include "custom/sources.h"

const struct ws_source ws_sources[] = {
#include "carried_sources.h"
	{},
};
