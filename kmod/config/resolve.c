// SPDX-License-Identifier: GPL-2.0
/*
 * Checking the parameters together: defaults that depend on one another, and
 * combinations that cannot be honoured. Nothing that a user gave is altered; it
 * is obeyed, refused by name, or dropped because it could change nothing.
 */
#include "config/config.h"
#include "queues/designs.h"
#include "task/accounting.h"
#include "workloads/graph.h"

/* Each worker takes a timer interrupt in every period, and needs this much of it. */
#define WS_PAUSE_PERIOD_US_EACH 20

#define ws_given(config, name) ws_param_given(&ws_params[WS_PARAM_##name], config)

/* "NAME=VALUE: " and the reason. */
static __printf(4, 5) int ws_refuse(struct ws_error *error, const struct ws_config *config,
				    enum ws_param_id id, const char *format, ...)
{
	struct ws_text text = WS_LOCAL_TEXT(48);
	va_list args;

	ws_param_print(&ws_params[id], config, &text);
	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
	return ws_fail(error, -EINVAL, "%s=%s%s: %s", ws_params[id].name, text.buffer,
		       text.length < text.size ? "" : "...", error->text);
}

/* In a design that @has these traits and @lacks those, a parameter may have @only one value. */
static const struct ws_design_rule {
	enum ws_param_id id;
	u32 has;
	u32 lacks;
	u64 only; /* WS_UNKNOWN if it may only be auto */
	const char *why;
} ws_design_rules[] = {
	{ WS_PARAM_steal, 0, WS_HAS_HALF, WS_STEAL_ONE, "steals one task at a time; must be one" },
	{ WS_PARAM_rescue_us, 0, WS_HAS_RESCUE, 0, "has no rescue; must be 0" },
	{ WS_PARAM_overflow, WS_HAS_GLOBAL, 0, WS_OVERFLOW_SHARED,
	  "overflows to its global queue; must be shared" },
	{ WS_PARAM_overflow, 0, WS_HAS_GLOBAL | WS_HAS_OVERFLOW, WS_UNKNOWN,
	  "never overflows; must be auto" },
	{ WS_PARAM_size, 0, WS_HAS_RING, WS_UNKNOWN, "has no ring to size; must be auto" },
	{ WS_PARAM_victim, 0, WS_HAS_RING, WS_UNKNOWN,
	  "has its own way to find work; must be auto" },
	{ WS_PARAM_overflow, 0, WS_HAS_RING, WS_OVERFLOW_SHARED,
	  "shares all its work; must be shared" },
	{ WS_PARAM_slice_us, WS_IS_WORKQUEUE, 0, 0, "has no threads of its own; must be 0" },
	{ WS_PARAM_pause_us, WS_IS_WORKQUEUE, 0, 0, "has no threads of its own; must be 0" },
	{ WS_PARAM_timeline, WS_IS_WORKQUEUE, 0, 0, "has no threads of its own; must be 0" },
};

static int ws_resolve_design(struct ws_config *config, struct ws_error *error)
{
	const struct ws_design *design = ws_designs[config->deque];

	for (u32 i = 0; i < ARRAY_SIZE(ws_design_rules); i++) {
		const struct ws_design_rule *rule = &ws_design_rules[i];
		const struct ws_param *param = &ws_params[rule->id];

		if ((design->traits & (rule->has | rule->lacks)) == rule->has &&
		    ws_param_given(param, config) && *ws_param_value(param, config) != rule->only)
			return ws_refuse(error, config, rule->id, "deque=%s %s", design->name,
					 rule->why);
	}
	if (!ws_given(config, steal))
		config->steal = design->traits & WS_HAS_HALF ? WS_STEAL_HALF : WS_STEAL_ONE;
	/* Thieves would take full segments without any heartbeat. */
	if (!ws_given(config, overflow) && design->traits & WS_HAS_HEARTBEAT)
		config->overflow = WS_OVERFLOW_PRIVATE;
	if (!ws_given(config, size))
		config->size = design->size ?: ws_params[WS_PARAM_size].fallback;
	if (!(design->traits & WS_HAS_RESCUE))
		config->rescue_us = 0;
	if (!(design->traits & WS_HAS_RING))
		config->victim = WS_VICTIM_RANDOM;
	return 0;
}

static int ws_resolve_workload(struct ws_config *config, struct ws_error *error)
{
	const char *name;
	int err;

	if (!ws_given(config, workload)) {
		err = ws_config_set(config, "workload", WS_DEFAULT_WORKLOAD, error);
		if (err)
			return err;
	}
	name = ws_workload_of(&config->workload)->name;
	if (!ws_given(config, restraint) && ws_shape_traits(&config->workload) & WS_IS_UNRESTRAINED)
		config->restraint = WS_RESTRAINT_OFF;

	if (!(ws_shape_traits(&config->workload) & WS_USES_PRODUCERS)) {
		if (config->producers)
			return ws_refuse(error, config, WS_PARAM_producers,
					 "workload %s has no work for producers; must be 0", name);
	} else if (!ws_given(config, producers)) {
		config->producers = 1;
	} else if (!config->producers) {
		return ws_refuse(error, config, WS_PARAM_producers,
				 "workload %s gets its tasks from producers; must be 1 to %u", name,
				 WS_MAX_PRODUCERS);
	}
	return 0;
}

static int ws_resolve_check(struct ws_config *config, struct ws_error *error)
{
	if (config->counters == WS_COUNTERS_ON)
		return 0;
	if (ws_given(config, check) && config->check == WS_CHECK_FULL)
		return ws_refuse(error, config, WS_PARAM_check,
				 "counters=off checks only the answer; must be answer");
	config->check = WS_CHECK_ANSWER;
	return 0;
}

/* The first CPU of @set that @topology lacks, or WS_MAX_CPUS. */
static u32 ws_missing_cpu(const struct ws_cpu_set *set, const struct ws_topology *topology)
{
	u32 cpu, next = 0;

	for (cpu = 0; cpu < WS_MAX_CPUS; cpu++) {
		if (next < topology->nr_cpus && topology->cpus[next].cpu == cpu)
			next++;
		else if (ws_cpu_set_has(set, cpu))
			break;
	}
	return cpu;
}

static int ws_resolve_cpus(struct ws_config *config, const struct ws_topology *topology,
			   struct ws_error *error)
{
	u32 count, i;

	if (!ws_given(config, cpus))
		ws_add_default_cpus(&config->cpus, topology);
	i = ws_missing_cpu(&config->cpus, topology);
	if (ws_cpu_set_has(&topology->forbidden, i))
		return ws_refuse(
			error, config, WS_PARAM_cpus,
			"CPU %u is not allowed by this process's cpuset; must be within it", i);
	if (i < WS_MAX_CPUS)
		return ws_refuse(error, config, WS_PARAM_cpus,
				 "CPU %u is offline or absent; must be online CPUs", i);
	count = ws_cpu_set_count(&config->cpus);
	if (!count)
		return ws_refuse(error, config, WS_PARAM_cpus, "no CPU is available");

	if (ws_given(config, workers))
		return 0;
	/* A producer that keeps a schedule would take a worker's CPU, and add to latency. */
	if (ws_shape_traits(&config->workload) & WS_KEEPS_SCHEDULE)
		count = count > config->producers ? count - config->producers : 1;
	if (count > WS_MAX_WORKERS)
		return ws_refuse(error, config, WS_PARAM_workers,
				 "one for each of %u CPUs is too many; must be 1 to %u", count,
				 WS_MAX_WORKERS);
	config->workers = count;
	return 0;
}

/* Pauses, and the interrupts that bring them, must leave each CPU time for other things. */
static int ws_check_pauses(const struct ws_config *config, struct ws_error *error)
{
	const u64 sharing = DIV_ROUND_UP(config->workers, ws_cpu_set_count(&config->cpus));
	const u64 period_us = config->pause_period_us;

	if (2 * config->pause_us > period_us)
		return ws_refuse(
			error, config, WS_PARAM_pause_us,
			"must be at most half of pause_period_us=%llu; or raise that to %llu",
			period_us, 2 * config->pause_us);
	if (config->pause_us && period_us < sharing * WS_PAUSE_PERIOD_US_EACH)
		return ws_fail(
			error, -EINVAL,
			"pause_period_us=%llu: %llu workers share a CPU; must be at least %llu",
			period_us, sharing, sharing * WS_PAUSE_PERIOD_US_EACH);
	return 0;
}

/* Name the workloads that a workqueue can run. */
static int ws_refuse_as_items(const struct ws_config *config, struct ws_error *error)
{
	struct ws_text text = WS_LOCAL_TEXT(96);
	u32 count = 0;

	for (u32 i = 0; i < WS_NR_WORKLOADS; i++)
		count += !!ws_workloads[i]->item;
	for (u32 i = 0, listed = 0; i < WS_NR_WORKLOADS; i++) {
		if (ws_workloads[i]->item)
			ws_text_printf(&text, "%s%s", ws_joint(listed++, count),
				       ws_workloads[i]->name);
	}
	return ws_refuse(error, config, WS_PARAM_workload, "deque=%s runs only %s",
			 ws_designs[config->deque]->name, text.buffer);
}

/* Refuse what needs threads of our own, or tasks that do more than push others. */
static int ws_check_workqueue(const struct ws_config *config, struct ws_error *error)
{
	const struct ws_design *design = ws_designs[config->deque];
	const u32 cpus = ws_cpu_set_count(&config->cpus);

	if (!(design->traits & WS_IS_WORKQUEUE))
		return 0;
	if (!ws_workload_of(&config->workload)->item)
		return ws_refuse_as_items(config, error);
	if (config->workers > cpus)
		return ws_refuse(error, config, WS_PARAM_workers,
				 "deque=%s uses a CPU for each; must be at most %u", design->name,
				 cpus);
	if (config->events.count)
		return ws_refuse(error, config, WS_PARAM_events,
				 "deque=%s has no threads of its own; use wsbench perf stat",
				 design->name);
	return 0;
}

int ws_config_refuse_workqueue(const struct ws_config *config, struct ws_error *error)
{
	if (!(ws_designs[config->deque]->traits & WS_IS_WORKQUEUE))
		return 0;
	return ws_refuse(error, config, WS_PARAM_deque,
			 "only the module has workqueues; use wsbench run --backend kernel");
}

/* From here on, @given has a bit for each parameter that applies to this run. */
static void ws_resolve_rest(struct ws_config *config)
{
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		if (ws_param_honoured(param, config))
			config->given |= ws_param_bit(param);
		else if (param->uses)
			ws_param_reset(param, config);
		else
			config->given &= ~ws_param_bit(param);
	}
	/* The first node has no number until there is a graph, and may have another in the next. */
	if (config->root == WS_UNKNOWN)
		ws_param_reset(&ws_params[WS_PARAM_root], config);
}

/* Rounded up, so that memory= set to the figure is enough. */
static void ws_print_bytes(struct ws_text *text, u64 bytes)
{
	u32 shift = bytes < (8 << 20) ? 10 : 20;

	ws_text_printf(text, "%llu%c", ((bytes - 1) >> shift) + 1, shift == 10 ? 'k' : 'M');
}

static int ws_check_memory(const struct ws_config *config, const struct ws_graph *graph,
			   struct ws_error *error)
{
	const struct ws_workload *workload = ws_workload_of(&config->workload);
	u64 threads = config->workers + config->producers, total = 0;
	struct {
		const char *what;
		u64 bytes;
	} needs[] = {
		{ "the workload", 0 },
		{ "the queues", config->workers * config->size * workload->words * sizeof(u64) },
		{ "the graph", graph ? graph->bytes : 0 },
		{ "the timeline", threads * config->timeline * sizeof(struct ws_timeline_entry) },
	};
	const struct ws_job_params params = ws_config_job(config);
	const char *before = " (";
	struct ws_text text = WS_LOCAL_TEXT(160);
	int err, i;

	err = workload->plan ? workload->plan(&params, graph, &needs[0].bytes, error) : 0;
	if (err)
		return err;
	if (!(ws_designs[config->deque]->traits & WS_HAS_RING))
		needs[1].bytes = 0;
	for (i = 0; i < ARRAY_SIZE(needs); i++)
		total += min_t(u64, needs[i].bytes, U64_MAX - total);
	if (total <= config->memory)
		return 0;

	ws_print_bytes(&text, total);
	for (i = 0; i < ARRAY_SIZE(needs); i++) {
		if (!needs[i].bytes)
			continue;
		ws_text_printf(&text, "%s%s ", before, needs[i].what);
		ws_print_bytes(&text, needs[i].bytes);
		before = ", ";
	}
	return ws_refuse(error, config, WS_PARAM_memory,
			 "this run needs at least %s); raise memory or make the run smaller",
			 text.buffer);
}

struct ws_job_params ws_config_job(const struct ws_config *config)
{
	return (struct ws_job_params){
		.workload = ws_workload_of(&config->workload),
		.shape = config->workload,
		.workers = config->workers,
		.producers = config->producers,
		.chunk = config->chunk,
		.chunking = config->chunking,
		.order = config->order,
		.grain_ns = config->grain_ns,
		.seed = config->seed,
		.root = config->root,
		.full_check = config->check == WS_CHECK_FULL,
	};
}

int ws_config_resolve(struct ws_config *config, const struct ws_topology *topology,
		      const struct ws_graph *graph, struct ws_error *error)
{
	int err;

	err = ws_resolve_design(config, error) ?: ws_resolve_workload(config, error);
	if (!err)
		err = ws_resolve_check(config, error) ?: ws_resolve_cpus(config, topology, error);
	if (!err)
		err = ws_check_pauses(config, error) ?: ws_check_workqueue(config, error);
	if (err)
		return err;
	if (!ws_given(config, chunking) && graph && graph->nr_roots &&
	    ws_shape_traits(&config->workload) & WS_USES_GRAPH)
		config->chunking = WS_CHUNKING_FANOUT;
	ws_resolve_rest(config);
	if (!ws_given(config, restraint))
		config->restraint = WS_RESTRAINT_OFF;
	return ws_check_memory(config, graph, error);
}
