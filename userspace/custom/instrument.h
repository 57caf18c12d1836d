/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes a queue's object report all that it does, or refuses it. observe/observer.h has the hooks.
 */
#ifndef WS_INSTRUMENT_H
#define WS_INSTRUMENT_H

#include "custom/listing.h"

/*
 * Rewrite @assembly, which the compiler made with ThreadSanitizer's instrumentation, to the new
 * string *@rewritten. Have @build link its calls to the tool's hooks. If it does anything for
 * which there is no hook, say where, and return WS_EXIT_USAGE.
 */
int ws_instrument(struct ws_build *build, const char *assembly, char **rewritten);

#endif
