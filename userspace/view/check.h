/* SPDX-License-Identifier: GPL-2.0 */
/* The outcome of wsbench check, for people. */
#ifndef WS_VIEW_CHECK_H
#define WS_VIEW_CHECK_H

#include "check/check.h"

void ws_print_check(const struct ws_check_request *request, const struct ws_check_report *report,
		    FILE *out);

#endif
