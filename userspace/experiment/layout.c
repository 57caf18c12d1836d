// SPDX-License-Identifier: GPL-2.0
/* Getting a run's layout from a backend or a file, and saving it. */
#include <unistd.h>

#include "backend/module.h"
#include "experiment/layout.h"
#include "report/debugfs.h"
#include "util/atomic_file.h"
#include "util/json.h"

#define USUAL_LAYOUT "perf.data.layout"

static void add_region(void *map, const struct ws_region *region)
{
	ws_map_add(map, region);
}

int ws_map_take(struct ws_map *map, struct ws_backend *backend)
{
	const char *model = ws_json_string(ws_backend_model(backend), "name");

	if (model)
		map->model = ws_need(strdup(model));
	return ws_backend_layout(backend, add_region, map) ?: ws_map_sort(map, "the layout");
}

int ws_map_save(const struct ws_map *map, const char *path)
{
	struct ws_atomic_file output;
	struct ws_text text;
	char line[256];
	int status;
	size_t i;

	status = ws_atomic_file_open(&output, path, 0600);
	if (status)
		return status;
	output.derived = true;
	for (i = 0; i < map->count; i++) {
		ws_text_init(&text, line, sizeof(line));
		ws_report_region(&map->regions[i], &text);
		fputs(line, output.out);
	}
	return ws_atomic_file_commit(&output);
}

static int from_module(struct ws_map *map)
{
	struct ws_backend *backend = NULL;
	int status = ws_backend_attach(&backend) ?: ws_map_take(map, backend);

	if (!status)
		ws_note("the layout of the module's last run");
	ws_backend_close(backend);
	return status;
}

/* Set a run up and never start it. In the module, it replaces the last run. */
static int from_new_run(struct ws_map *map, const struct ws_layout_request *request)
{
	struct ws_backend_request choice = request->backend;
	struct ws_backend *backend;
	struct ws_error error;
	int status;

	/* Seeing a layout needs no privilege, so a module that we cannot use is no obstacle. */
	if (!choice.name && !choice.machine && ws_module_loaded() && ws_module_check_access(&error))
		choice.name = "user";
	status = ws_backend_open(&backend, &choice);
	if (!status)
		status = ws_backend_arm(backend, &request->config) ?: ws_map_take(map, backend);
	if (!status)
		ws_note("the layout of a new run on the %s backend", ws_backend_name(backend));
	ws_backend_close(backend);
	return status;
}

int ws_find_layout(const struct ws_layout_request *request, struct ws_map *map)
{
	if (request->path)
		return ws_map_load(map, request->path);
	if (!request->fresh && ws_module_loaded())
		return from_module(map);
	if (!request->recorded)
		return from_new_run(map, request);
	if (access(USUAL_LAYOUT, F_OK))
		return ws_complain(WS_EXIT_USAGE, "name the recorded run's layout with --layout");
	ws_note("the layout in %s", USUAL_LAYOUT);
	return ws_map_load(map, USUAL_LAYOUT);
}
