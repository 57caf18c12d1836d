/* SPDX-License-Identifier: GPL-2.0 */
/* The busiest cache lines of a simulated run, as people read them. */
#ifndef WS_VIEW_LINES_H
#define WS_VIEW_LINES_H

#include "result/lines.h"
#include "view/number.h"

/* "true", "false" or "n/a", and the share of the transfers that padding would have avoided. */
const char *ws_format_sharing(const struct ws_saved_line *line);

#endif
