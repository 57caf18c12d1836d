// SPDX-License-Identifier: GPL-2.0
/* The timing of one thread's memory accesses, from the model's costs. */
#include "sim/core.h"

#include "base/random.h"
#include "sim/memory.h"
#include "sim/scheduler.h"

/* For this long after a line was fought over, accesses to it are made in strict order of time. */
#define CONTENDED_FOR (300ULL * WS_PS_PER_NS)

u64 ws_window;
struct ws_costs ws_costs;
static u64 random_state;

void ws_costs_init(const struct ws_model *model, u64 schedule)
{
#define WS_COUNT(name, least, most, meaning) ws_costs.name = model->name;
#define WS_TIME(name, least, most, meaning) ws_costs.name = (u64)(model->name##_ns * WS_PS_PER_NS);
#include "sim/model_table.h"
	random_state = ws_mix(schedule);
}

u64 ws_jitter(u64 cost)
{
	const u64 most = cost * ws_costs.jitter_percent / 100;

	return cost - most + (2 * most * (ws_random(&random_state) >> 48) >> 16);
}

void ws_core_set_horizon(struct ws_core *core, u64 horizon)
{
	core->horizon = horizon;
	core->alarm = core->loads.count ? min_t(u64, horizon, core->loads.at[0].due) : horizon;
}

static void set_alarms(struct ws_core *core)
{
	core->store_alarm = core->buffered.count ? core->buffered.at[0].due : 0;
	ws_core_set_horizon(core, core->horizon);
}

/* The reorder window measures work, so the loads that are still outstanding gain the time. */
static void stall_until(struct ws_core *core, u64 time)
{
	if (time <= core->now)
		return;
	for (u32 i = 0; i < core->loads.count; i++)
		core->loads.at[i].due += time - core->now;
	core->now = time;
}

/* Wait for the oldest miss, and forget all that have arrived by then. */
static void retire_oldest(struct ws_core *core, struct ws_misses *misses)
{
	u32 done = 0;

	stall_until(core, misses->at[0].arrival);
	while (done < misses->count && misses->at[done].arrival <= core->now)
		done++;
	misses->count -= done;
	memmove(misses->at, misses->at + done, misses->count * sizeof(*misses->at));
	set_alarms(core);
}

void ws_core_alarm(struct ws_core *core)
{
	while (core->loads.count && core->loads.at[0].due <= core->now)
		retire_oldest(core, &core->loads);
	if (core->now < core->horizon)
		return;
	ws_scheduler_switch();
	ws_timer_poll();
}

void ws_core_store_alarm(struct ws_core *core)
{
	while (core->buffered.count && core->buffered.at[0].due <= core->stores)
		retire_oldest(core, &core->buffered);
}

static void await_all(struct ws_core *core, struct ws_misses *misses)
{
	while (misses->count)
		core->now = max_t(u64, core->now, misses->at[--misses->count].arrival);
}

void ws_core_await_loads(struct ws_core *core)
{
	await_all(core, &core->loads);
	core->alarm = core->horizon;
	core->nr_sites = 0;
}

void ws_core_drain(struct ws_core *core)
{
	ws_core_await_loads(core);
	await_all(core, &core->buffered);
	core->store_alarm = 0;
}

static struct ws_lease *find_lease(struct ws_core *core, size_t line)
{
	for (u32 i = 0; i < min_t(u32, core->nr_leases, WS_CORE_LEASES); i++) {
		if (core->leases[i].line == line)
			return &core->leases[i];
	}
	return NULL;
}

/* Wait until this miss can be issued: for a free slot, and for the loads that it depends on. */
static void prepare_miss(struct ws_core *core, struct ws_misses *misses, const void *site)
{
	if (misses->count == ws_costs.outstanding_misses)
		retire_oldest(core, misses);
	for (u32 i = 0; i < min_t(u32, core->nr_sites, WS_CORE_SITES); i++) {
		if (core->sites[i] == site)
			return;
	}
	await_all(core, &core->loads);
	core->alarm = core->horizon;
	core->sites[core->nr_sites++ % WS_CORE_SITES] = site;
}

/* After misses on two neighbouring lines in a row, a hardware prefetcher runs ahead. */
static bool in_stream(struct ws_core *core, size_t line)
{
	return (find_lease(core, line - 1) && find_lease(core, line - 2)) ||
	       (find_lease(core, line + 1) && find_lease(core, line + 2));
}

/* Ask for line @number, and return the time at which it arrives. */
static u64 request(struct ws_core *core, size_t number, enum ws_access access)
{
	struct ws_line *line = ws_line_at(number);
	const bool write = access == WS_STORE || access == WS_ATOMIC;
	struct ws_grant grant = ws_line_request(line, core->cpu, write, core->now);
	struct ws_lease *lease = find_lease(core, number);
	const u64 latency = grant.arrival - grant.start;

	if (!lease && access != WS_ATOMIC && grant.start == core->now && in_stream(core, number)) {
		grant.arrival = core->now + latency / ws_costs.prefetched_lines;
		line->busy_until = min_t(u64, line->busy_until, grant.arrival);
	}
	if (!lease)
		lease = &core->leases[core->nr_leases++ % WS_CORE_LEASES];
	*lease = (struct ws_lease){ number, grant.arrival, grant.arrival + latency / 2,
				    line->owner == core->cpu + 1 };

	if (grant.transfer && core->closed_window != ws_window) {
		core->transfers++;
		line->transfers++;
		line->wait += grant.arrival - core->now;
		ws_sharing_transfer(line, core->cpu);
	}
	/* A load reads the value that the line has when its turn comes. */
	if (access == WS_LOAD && grant.start > core->now) {
		stall_until(core, grant.start);
		ws_scheduler_synchronize();
	}
	return grant.arrival;
}

/* The time from which this thread has the line as it needs it, or WS_FOREVER if it must ask. */
static u64 available_at(struct ws_core *core, size_t number, bool write)
{
	const struct ws_lease *lease = find_lease(core, number);

	if (lease && core->now < lease->expiry && (lease->exclusive || !write))
		return lease->arrival;
	return ws_line_held(ws_line_at(number), core->cpu, write) ? 0 : WS_FOREVER;
}

static void access_busy_line(struct ws_core *core, size_t number, enum ws_access access,
			     const void *site)
{
	const bool write = access == WS_STORE || access == WS_ATOMIC;
	struct ws_misses *misses = write ? &core->buffered : &core->loads;
	const struct ws_line *line = ws_line_at(number);
	u64 arrival;

	if (line->contention)
		ws_scheduler_synchronize();
	arrival = available_at(core, number, write);
	if (arrival == WS_FOREVER) {
		if (access == WS_LOAD || access == WS_STORE)
			prepare_miss(core, misses, site);
		if (line->busy_until)
			ws_scheduler_synchronize();
		/* Another thread on this CPU may have fetched the line meanwhile. */
		if (ws_line_held(line, core->cpu, write))
			return;
		arrival = request(core, number, access);
	} else if (access == WS_STORE ||
		   (core->loads.count && access == WS_LOAD &&
		    core->loads.at[core->loads.count - 1].arrival >= arrival)) {
		/* It completes no later than a miss that is outstanding already. */
		return;
	}

	if (arrival <= core->now || access == WS_PREFETCH)
		return;
	if (access == WS_ATOMIC) {
		core->now = arrival;
		ws_scheduler_synchronize();
		return;
	}
	if (misses->count == ws_costs.outstanding_misses)
		retire_oldest(core, misses);
	misses->at[misses->count].due = write ? core->stores + ws_costs.store_buffer :
						core->now + ws_costs.reorder_window;
	misses->at[misses->count++].arrival = arrival;
	set_alarms(core);
}

void ws_core_access(struct ws_core *core, size_t offset, enum ws_access access, const void *site)
{
	const bool write = access == WS_STORE || access == WS_ATOMIC;
	struct ws_line *line = ws_line_at(offset / WS_LINE_BYTES);

	if (unlikely(!ws_line_held(line, core->cpu, write) ||
		     core->now < line->busy_until + CONTENDED_FOR))
		access_busy_line(core, offset / WS_LINE_BYTES, access, site);
	if (line->sharing && access != WS_PREFETCH && core->closed_window != ws_window)
		ws_sharing_access(line->sharing, core->cpu, offset % WS_LINE_BYTES / 8, write);
}
