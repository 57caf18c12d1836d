// SPDX-License-Identifier: GPL-2.0
/* Has the host run perf, and tells that perf the names of the module's functions. */
#include "experiment/perf/watch.h"

#include "util/exchange.h"
#include "util/file.h"

/* kallsyms has no sizes, so a function ends where the next begins. The last gets this many. */
#define LAST_FUNCTION_BYTES 256

int ws_hosted_perf_start(const struct ws_perf *perf, const char *command, char *const *words)
{
	char *data __free(free) = NULL;
	size_t size;
	FILE *text = ws_need(open_memstream(&data, &size));

	fprintf(text, "%llu%c%s%c%s%c", perf->patience_ns, 0, perf->program, 0, command, 0);
	for (; *words; words++)
		fprintf(text, "%s%c", *words, 0);
	if (fclose(text))
		ws_need(NULL);
	return ws_ask_host(WS_REQUEST_PERF_START, (struct ws_span){ data, size }, NULL);
}

struct function {
	u64 address;
	const char *name;
};

static int by_address(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

/* Pick the module's functions from @lines, each of which is "ADDRESS TYPE NAME\t[MODULE]". */
static size_t find_functions(char *lines, struct function *functions)
{
	size_t count = 0;

	while (lines) {
		char *line = strsep(&lines, "\n"), *module = strstr(line, "\t[wsbench]"), *type;
		const u64 address = strtoull(line, &type, 16);

		if (!module || tolower(type[1]) != 't')
			continue;
		*module = '\0';
		functions[count++] = (struct function){ address, type + strlen(" t ") };
	}
	qsort(functions, count, sizeof(*functions), by_address);
	return count;
}

/* The map is added to, because the module may have had another address in an earlier recording. */
int ws_hosted_keep_symbols(void)
{
	char *name __free(free) = ws_sprintf(WS_PERF_MAP, ws_hosted_cpu(0)->tid);
	const char *path = ws_guest_output(name);
	size_t size, count;
	char *lines __free(free) = ws_need(ws_read_file("/proc/kallsyms", &size));
	struct function *functions __free(free) =
		ws_need(calloc(size / 16 + 1, sizeof(*functions)));
	FILE *map = fopen(path, "ae");

	count = find_functions(lines, functions);
	for (const struct function *at = functions; map && at < functions + count; at++)
		fprintf(map, "%llx %llx %s\n", at->address,
			at + 1 < functions + count ? at[1].address - at->address :
						     LAST_FUNCTION_BYTES,
			at->name);
	if (!map || fclose(map))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	ws_note("perf report on the host takes the module's names from %s", name);
	return WS_EXIT_OK;
}
