/* SPDX-License-Identifier: GPL-2.0 */
/* Which tool this is. `make` and `make static` link the same objects, so only the linker knows. */
#ifndef WS_LINKAGE_H
#define WS_LINKAGE_H

#include <link.h>

#include "util/message.h"

#pragma weak _DYNAMIC

static inline bool ws_is_static(void)
{
	return !_DYNAMIC;
}

#endif
