// SPDX-License-Identifier: GPL-2.0
/* Draws a configuration from the tables, so a new design, workload or value needs no edit here. */
#include "base/random.h"
#include "queues/designs.h"
#include "soak.h"
#include "workloads/table.h"

#define WS_TRIES 200

/*
 * Upper bounds that keep a run short, by WORKLOAD:FORM:KEY. An argument that is not listed is
 * taken for a number of tasks if it is a count. If it is a plain number it is kept near its
 * minimum, since the work may grow exponentially. A key that is not listed may reach twice its
 * default.
 */
static const struct ws_cap {
	const char *name;
	u64 small;
	u64 large;
} ws_caps[] = {
	{ "fib::N", 20, 33 },
	{ "stall::US", 2000, 20000 },
	{ "uts:bin:b", 500, 4000 },
	{ "uts:bin:q", 120000000, 124000000 },
	{ "uts:bin:m", 8, 8 },
	{ "uts:fixed:b", 4, 4 },
	{ "uts:fixed:d", 6, 9 },
	{ "uts:linear:b", 4, 4 },
	{ "uts:linear:d", 10, 16 },
	{ "uts:hybrid:b", 4, 4 },
	{ "uts:hybrid:d", 8, 12 },
	{ "uts:hybrid:q", 200000000, 240000000 },
	{ "uts:hybrid:m", 4, 4 },
	{ "collect::N", 5000, 300000 },
	{ "dedup::N", 5000, 300000 },
	{ "refine::N", 5000, 300000 },
	{ "refine::heap", 4096, 65536 },
	{ "mark:tree:N", 20000, 1000000 },
	{ "mark:random:N", 20000, 1000000 },
	{ "tasks:tree:N", 2000, 200000 },
	{ "tasks:tree:merge_ns", 100, 50 },
	{ "stream::N", 20000, 1000000 },
	{ "serve::N", 200, 5000 },
	{ "serve::rate", 2000000, 20000000 },
	{ "serve::burst", 300, 3000 },
	{ "serve::spawn", 12, 40 },
	{ "serve::respawn", 3, 5 },
	{ "serve::linger_us", 8, 20 },
};

/* Lower bounds, for the keys whose small values make a run long. */
static const struct ws_cap ws_floors[] = {
	{ "serve::rate", 100000, 50000 },
};

/* Named trees with millions of nodes. The drawn ones have the same shapes. */
static const char *const ws_long_forms[] = { "T1", "T3", "T1L", "T3L" };

/* One run in @one_in gets a number from @min to @max. */
static const struct {
	enum ws_param_id id;
	u32 one_in;
	u64 min;
	u64 max;
} ws_numbers[] = {
	{ WS_PARAM_rescue_us, 2, 0, 100 },   { WS_PARAM_heartbeat_us, 2, 1, 200 },
	{ WS_PARAM_workers, 2, 1, 8 },	     { WS_PARAM_workers, 20, 9, 40 },
	{ WS_PARAM_work, 6, 1, 100 },	     { WS_PARAM_chunk, 2, 0, 300 },
	{ WS_PARAM_producers, 2, 1, 5 },     { WS_PARAM_slice_us, 5, 20, 5000 },
	{ WS_PARAM_pause_us, 5, 1, 1000 },   { WS_PARAM_pause_period_us, 1, 100, 4000 },
	{ WS_PARAM_rounds, 3, 1, 4 },	     { WS_PARAM_seed, 1, 0, U32_MAX },
	{ WS_PARAM_duration_ms, 20, 1, 20 }, { WS_PARAM_memory, 12, 1500000, 6000000 },
	{ WS_PARAM_root, 2, 0, 99 },	     { WS_PARAM_timeline, 8, 1, 5000 },
	{ WS_PARAM_grain_ns, 2, 1, 100000 },
};

static bool ws_one_in(u64 *random, u32 n)
{
	return !ws_random_below(random, n);
}

/* Half the draws are even. The rest favour small numbers, where the edge cases are. */
static u64 ws_between(u64 *random, u64 min, u64 max)
{
	u64 span = max - min;

	if (span && ws_one_in(random, 2))
		span >>= ws_random_below(random, fls64(span));
	return min + ws_random(random) % (span + 1);
}

static u64 ws_draw_key(u64 *random, const struct ws_workload *workload, const struct ws_form *form,
		       const struct ws_key *key, bool small)
{
	u64 min = key->min, max = 2 * key->fallback + 1;
	char name[64];

	if (key == &form->arg && key->kind == WS_VALUE_NUMBER)
		max = key->min + (small ? 7 : 11);
	else if (key == &form->arg)
		max = small ? 20000 : 8000000;
	else if (key->kind == WS_VALUE_FRACTION)
		max = key->max;
	snprintf(name, sizeof(name), "%s:%s:%s", workload->name, form->name ?: "", key->name);
	for (const struct ws_cap *cap = ws_caps; cap < ws_caps + ARRAY_SIZE(ws_caps); cap++) {
		if (!strcmp(cap->name, name))
			max = small ? cap->small : cap->large;
	}
	for (const struct ws_cap *cap = ws_floors; cap < ws_floors + ARRAY_SIZE(ws_floors); cap++) {
		if (!strcmp(cap->name, name))
			min = small ? cap->small : cap->large;
	}
	return ws_between(random, min, max_t(u64, min, min_t(u64, max, key->max)));
}

static bool ws_is_long(const struct ws_form *form)
{
	for (size_t i = 0; form->name && i < ARRAY_SIZE(ws_long_forms); i++) {
		if (!strcmp(form->name, ws_long_forms[i]))
			return true;
	}
	return false;
}

static void ws_draw_shape(u64 *random, struct ws_shape *shape, bool small)
{
	const struct ws_workload *workload = ws_workload_of(shape);
	const struct ws_form *form;

	do {
		shape->form = ws_random_below(random, workload->nr_forms);
		form = &workload->forms[shape->form];
	} while (ws_is_long(form));
	if (form->arg.name)
		shape->arg = ws_draw_key(random, workload, form, &form->arg, small);
	for (u32 i = 0; i < form->nr_keys; i++)
		shape->key[i] = ws_draw_key(random, workload, form, &form->keys[i], small);
}

static void ws_give(struct ws_config *config, enum ws_param_id id, u64 value)
{
	if (!ws_param_honoured(&ws_params[id], config))
		return;
	*ws_param_value(&ws_params[id], config) = value;
	config->given |= ws_param_bit(&ws_params[id]);
}

static void ws_draw_words(u64 *random, struct ws_config *config)
{
	for (int id = 0; id < WS_NR_PARAMS; id++) {
		u32 count = 0;

		while (ws_param_word(&ws_params[id], count))
			count++;
		/* Most runs keep the checks that can see a lost task. */
		if (id == WS_PARAM_deque || !count ||
		    ((id == WS_PARAM_check || id == WS_PARAM_counters) && !ws_one_in(random, 4)))
			continue;
		ws_give(config, id, ws_random_below(random, count));
	}
}

static void ws_draw_params(u64 *random, struct ws_config *config, const struct ws_soak *soak)
{
	const struct ws_topology *machine = &soak->backend->topology;
	const struct ws_param *pad = &ws_params[WS_PARAM_pad];

	ws_draw_words(random, config);
	for (size_t i = 0; i < ARRAY_SIZE(ws_numbers); i++) {
		if (ws_one_in(random, ws_numbers[i].one_in))
			ws_give(config, ws_numbers[i].id,
				ws_between(random, ws_numbers[i].min, ws_numbers[i].max));
	}
	/* A simulated machine has so many CPUs that a worker on each makes a slow test. */
	if (soak->small && soak->backend->model &&
	    !(config->given & ws_param_bit(&ws_params[WS_PARAM_workers])))
		ws_give(config, WS_PARAM_workers, ws_between(random, 2, 16));
	ws_give(config, WS_PARAM_size, BIT(ws_between(random, 2, 14)));
	ws_give(config, WS_PARAM_pad, pad->choices[ws_random_below(random, pad->nr_choices)]);
	if (!ws_one_in(random, 6))
		return;
	for (u32 i = ws_random_below(random, machine->nr_cpus); i < machine->nr_cpus; i += 2)
		ws_cpu_set_add(&config->cpus, machine->cpus[i].cpu);
	config->given |= ws_param_bit(&ws_params[WS_PARAM_cpus]);
}

u64 ws_soak_pairs(void)
{
	return (u64)WS_NR_DESIGNS * WS_NR_WORKLOADS;
}

int ws_soak_draw(const struct ws_soak *soak, u64 seed, struct ws_config *config,
		 struct ws_error *error)
{
	u64 random = ws_mix(seed), pair = seed % ws_soak_pairs();
	int err = -EINVAL;

	for (int try = 0; err && try < WS_TRIES; try++) {
		ws_config_init(config);
		ws_give(config, WS_PARAM_deque, pair / WS_NR_WORKLOADS);
		/* On a busy host, an emulated run with short slices can take minutes. */
		ws_give(config, WS_PARAM_timeout_ms, 600000);
		config->workload.workload = pair % WS_NR_WORKLOADS;
		config->given |= ws_param_bit(&ws_params[WS_PARAM_workload]);
		ws_draw_shape(&random, &config->workload, soak->small);
		if (soak->plain)
			ws_give(config, WS_PARAM_workers, 3);
		else
			ws_draw_params(&random, config, soak);
		err = ws_backend_resolve(soak->backend, config, error);
	}
	return err;
}
