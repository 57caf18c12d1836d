// SPDX-License-Identifier: GPL-2.0
/* Getting a run's layout from a backend, and saving it. */
#include "experiment/layout.h"
#include "report/debugfs.h"
#include "util/file.h"
#include "util/json.h"

static void add_region(void *map, const struct ws_region *region)
{
	ws_map_add(map, region);
}

int ws_map_take(struct ws_map *map, struct ws_backend *backend)
{
	const char *model = ws_json_string(backend->model, "name");

	if (model)
		map->model = ws_need(strdup(model));
	return ws_backend_layout(backend, add_region, map) ?: ws_map_sort(map, "the layout");
}

int ws_map_save(const struct ws_map *map, const char *path)
{
	struct ws_atomic_file output;
	const int status = ws_atomic_file_open(&output, path, 0600);
	struct ws_text text;
	char line[256];

	if (status)
		return status;
	output.derived = true;
	for (size_t i = 0; i < map->count; i++) {
		ws_text_init(&text, line, sizeof(line));
		ws_report_region(&map->regions[i], &text);
		fputs(line, output.out);
	}
	return ws_atomic_file_commit(&output);
}
