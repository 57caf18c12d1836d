// SPDX-License-Identifier: GPL-2.0
/* Collects the targets as the cases measure them, for the table that ends the benchmark. */
#include "bench.h"
#include "view/table.h"

static struct ws_table *ws_targets;

void ws_target(double measured, enum ws_bound bound, double target, const char *unit,
	       const char *format, ...)
{
	const bool met = bound == WS_AT_MOST ? measured <= target : measured >= target;
	va_list arguments;
	char what[128];

	if (!ws_targets) {
		ws_targets = ws_table_new(WS_PLAIN);
		ws_table_column(ws_targets, "what", WS_LEFT);
		ws_table_column(ws_targets, "measured", WS_RIGHT);
		ws_table_column(ws_targets, "target", WS_RIGHT);
		ws_table_column(ws_targets, "", WS_LEFT);
	}
	va_start(arguments, format);
	vsnprintf(what, sizeof(what), format, arguments);
	va_end(arguments);

	ws_table_row(ws_targets);
	ws_table_cell(ws_targets, "%s", what);
	ws_table_cell(ws_targets, "%.2f%s", measured, unit);
	ws_table_cell(ws_targets, "%s %.2f%s", bound == WS_AT_MOST ? "<=" : ">=", target, unit);
	ws_table_cell(ws_targets, "%s", met ? "met" : "MISSED");
}

void ws_targets_print(void)
{
	if (!ws_targets)
		return;
	printf("\nTargets\n");
	ws_table_finish(ws_targets, stdout);
}
