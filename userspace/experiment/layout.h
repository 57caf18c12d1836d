/* SPDX-License-Identifier: GPL-2.0 */
/* Getting a run's layout from a backend, and saving it. */
#ifndef WS_EXPERIMENT_LAYOUT_H
#define WS_EXPERIMENT_LAYOUT_H

#include "backend/backend.h"
#include "input/layout/map.h"

/* Fill an empty @map and sort it. Free @map whatever this returns. */
int ws_map_take(struct ws_map *map, struct ws_backend *backend);

/* Save @map in the form of the module's layout file. Like that file, only its owner may read it. */
int ws_map_save(const struct ws_map *map, const char *path);

#endif
