// SPDX-License-Identifier: GPL-2.0
/* Turns the lists of a workload's keys into one list of workloads. */
#include <stdlib.h>

#include "experiment/keys.h"
#include "workloads/table.h"

bool ws_is_workload_key(const char *name)
{
	for (u32 i = 0; !ws_param_find(name) && i < WS_NR_WORKLOADS; i++) {
		const struct ws_workload *workload = ws_workloads[i];

		for (const struct ws_form *form = workload->forms;
		     form < workload->forms + workload->nr_forms; form++) {
			for (u32 key = 0; key < form->nr_keys; key++)
				if (!strcmp(form->keys[key].name, name))
					return true;
		}
	}
	return false;
}

/* Each of @workloads with each value of @key. As in any axis, the name's memory holds them all. */
static struct ws_axis combine(const struct ws_axis *workloads, const struct ws_axis *key)
{
	struct ws_axis axis = { .count = workloads->count * key->count };
	const char *at;
	size_t size;
	FILE *text = ws_need(open_memstream(&axis.name, &size));

	fprintf(text, "workload%c", '\0');
	for (size_t i = 0; i < axis.count; i++)
		fprintf(text, "%s:%s=%s%c", workloads->values[i / key->count], key->name,
			key->values[i % key->count], '\0');
	if (ferror(text) || fclose(text))
		ws_need(NULL);

	axis.values = ws_need(calloc(axis.count + 1, sizeof(*axis.values)));
	at = axis.name;
	for (size_t i = 0; i < axis.count; i++) {
		at = strchr(at, '\0') + 1;
		axis.values[i] = at;
	}
	return axis;
}

static void replace(struct ws_axis *axis, struct ws_axis with)
{
	free(axis->name);
	free(axis->values);
	*axis = with;
}

/* Fold the axis @key into the axis of workloads, or make it that axis if there is none. */
static void fold(struct ws_sweep *sweep, struct ws_axis *key)
{
	struct ws_axis *const end = sweep->axes + sweep->nr_axes;
	const char *base;

	for (struct ws_axis *axis = sweep->axes; axis < end; axis++) {
		if (axis == key || strcmp(axis->name, "workload") != 0)
			continue;
		replace(axis, combine(axis, key));
		replace(key, (struct ws_axis){});
		memmove(key, key + 1, (end - key - 1) * sizeof(*key));
		sweep->nr_axes--;
		return;
	}
	base = ws_param_text(&ws_params[WS_PARAM_workload], &sweep->base);
	replace(key, combine(&(struct ws_axis){ .values = &base, .count = 1 }, key));
	free((char *)base);
}

int ws_sweep_fold_keys(struct ws_sweep *sweep)
{
	bool chosen = ws_param_given(&ws_params[WS_PARAM_workload], &sweep->base);

	for (size_t i = 0; i < sweep->nr_axes; i++)
		chosen |= !strcmp(sweep->axes[i].name, "workload");
	for (size_t i = 0; i < sweep->nr_axes;) {
		if (!ws_is_workload_key(sweep->axes[i].name))
			i++;
		else if (chosen)
			fold(sweep, &sweep->axes[i]);
		else
			return ws_complain(WS_EXIT_USAGE,
					   "-L %s: that is a workload's key; give workload= too",
					   sweep->axes[i].name);
	}
	return WS_EXIT_OK;
}
