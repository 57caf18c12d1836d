/* SPDX-License-Identifier: GPL-2.0 */
/* Getting a run's layout from a backend or a file, and saving it. */
#ifndef WS_EXPERIMENT_LAYOUT_H
#define WS_EXPERIMENT_LAYOUT_H

#include "backend/backend.h"
#include "input/layout/map.h"

struct ws_layout_request {
	const char *path;		   /* a saved layout, or NULL */
	bool fresh;			   /* set up a new run, even if the module has a last run */
	bool recorded;			   /* only a run that perf recorded will do */
	struct ws_backend_request backend; /* for a new run */
	struct ws_config config;	   /* for a new run */
};

/* Each of these fills an empty @map and sorts it. Free @map whatever they return. */
int ws_find_layout(const struct ws_layout_request *request, struct ws_map *map);
int ws_map_take(struct ws_map *map, struct ws_backend *backend);

/* Save @map in the form of the module's layout file. Like that file, only its owner may read it. */
int ws_map_save(const struct ws_map *map, const char *path);

#endif
