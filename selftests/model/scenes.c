// SPDX-License-Identifier: GPL-2.0
/* What three threads do under the weak memory model. Each schedule draws its own script. */
#include <stdio.h>

#include "rig.h"

/* Half of the scripts start with work queued, so that thieves find some at once. */
static void ws_set_up(int design, u32 slots, u32 most_queued)
{
	static const u64 wraps[] = { 0, BIT_ULL(31), BIT_ULL(63) };
	const struct ws_rig_plan plan = {
		.design = design,
		.slots = slots,
		.origin = wraps[ws_model_random(ARRAY_SIZE(wraps))] - ws_model_random(4),
		.steal_half = ws_model_random(4),
		.fenced = !ws_model_random(8),
		.multi_copy_atomic = design == WS_DESIGN_abp && ws_model_random(2),
	};

	ws_rig_init(&plan);
	if (design == WS_DESIGN_split && !ws_model_random(3))
		ws_split_expect_thieves(ws_rig_set()->queues);
	for (u32 count = ws_model_random(2) ? ws_model_random(most_queued + 1) : 0; count; count--)
		ws_rig_push(0);
}

static void ws_set_up_ring(int design)
{
	ws_set_up(design, ws_model_random(2) ? 4 : 8, 4);
}

/* A thief has asked already, so its next try is a rescue unless the owner answers first. */
static void ws_set_up_rescue(int design)
{
	ws_set_up(design, 8, 3);
	ws_rig_look(0);
	if (ws_model_random(2))
		ws_rig_push(0);
}

static void ws_set_up_requests(int design)
{
	ws_rig_init(&(struct ws_rig_plan){ design, .slots = 8, .never_rescues = true });
}

static void ws_set_up_spills(int design)
{
	ws_set_up(design, 4, 12);
}

static void ws_set_up_inbox(int design)
{
	ws_set_up(design, ws_model_random(2) ? 2 : 4, 0);
}

/* Thief 1 steals from the owner. Thief 2 steals from both, and so can meet an arriving batch. */
static void ws_play_thief(u32 thread)
{
	for (u32 steps = 1 + ws_model_random(4); steps; steps--) {
		if (ws_rig_steal(thread, thread == 2 && !ws_model_random(4)))
			ws_rig_drain(thread);
	}
}

static void ws_play_owner(u32 steps, u32 most_in_a_row)
{
	while (steps--) {
		const bool push = ws_model_random(2);

		for (u32 count = 1 + ws_model_random(most_in_a_row); count; count--) {
			if (push)
				ws_rig_push(0);
			else
				ws_rig_pop(0);
		}
	}
}

static void ws_play_ring(u32 thread)
{
	if (thread)
		ws_play_thief(thread);
	else
		ws_play_owner(1 + ws_model_random(4), 3);
}

static void ws_play_spills(u32 thread)
{
	if (thread)
		ws_play_thief(thread);
	else
		ws_play_owner(1 + ws_model_random(2), 9);
}

static void ws_play_inbox(u32 thread)
{
	for (u32 steps = 1 + ws_model_random(thread ? 3 : 7); steps; steps--) {
		if (thread)
			ws_rig_collect();
		else
			ws_rig_submit();
	}
}

static enum ws_terminate_policy ws_any_policy(void)
{
	return ws_model_random(2) ? WS_TERMINATE_CHAIN : WS_TERMINATE_MASTER + ws_model_random(2);
}

static void ws_set_up_workers(int design)
{
	ws_set_up_ring(design);
	ws_workers_init(ws_any_policy(), 0);
}

static void ws_play_worker(u32 thread)
{
	ws_workers_work(thread, false);
}

static void ws_set_up_producer(int design)
{
	ws_set_up_ring(design);
	ws_workers_init(ws_any_policy(), 1);
}

static void ws_play_with_producer(u32 thread)
{
	if (thread < WS_MODEL_THREADS - 1) {
		ws_play_worker(thread);
		return;
	}
	for (u32 steps = 1 + ws_model_random(3); steps; steps--)
		ws_rig_submit();
	ws_workers_retire(thread);
}

static void ws_set_up_parking(int design)
{
	ws_set_up(design, 4, 0);
	ws_workers_init(WS_TERMINATE_CHAIN, 0);
}

/* Worker 0 runs none of its two tasks, so both other workers must get to know of them. */
static void ws_play_parking(u32 thread)
{
	for (u32 tasks = 0; !thread && tasks < 2; tasks++) {
		for (u32 delay = ws_model_random(40); delay; delay--)
			ws_model_yield();
		ws_rig_push(0);
	}
	if (!thread)
		ws_workers_wait_for_others();
	ws_workers_work(thread, true);
}

static void ws_set_up_called_team(int design)
{
	ws_team_set_up(WS_MODEL_THREADS - 1);
}

static void ws_set_up_whole_team(int design)
{
	ws_team_set_up(WS_MODEL_THREADS);
}

#define WS_ROW_NAME(name, ...) #name,
static const char *const ws_row_names[] = { WS_DESIGNS(WS_ROW_NAME) };

/* These scenes are played on every design that has a ring and the further @traits. */
static const struct {
	const char *prefix;
	const char *suffix;
	u32 traits;
	void (*set_up)(int design);
	void (*play)(u32 thread);
} ws_design_scenes[] = {
	{ "", "", 0, ws_set_up_ring, ws_play_ring },
	{ "", " with rescues", WS_HAS_RESCUE, ws_set_up_rescue, ws_play_ring },
	{ "", " without rescues", WS_HAS_RESCUE, ws_set_up_requests, ws_play_ring },
	{ "pool under ", "", WS_HAS_OVERFLOW, ws_set_up_spills, ws_play_spills },
	{ "termination under ", "", 0, ws_set_up_workers, ws_play_worker },
};

/* These check code that is the same for all designs, so one design is enough. */
static const struct ws_scene ws_common_scenes[] = {
	{ "inbox", ws_set_up_inbox, ws_play_inbox, WS_DESIGN_chase_lev },
	{ "termination with a producer", ws_set_up_producer, ws_play_with_producer,
	  WS_DESIGN_split },
	{ "parking", ws_set_up_parking, ws_play_parking, WS_DESIGN_chase_lev },
	{ "team of two, with a caller", ws_set_up_called_team, ws_team_play,
	  .finish = ws_team_finish },
	{ "team of three", ws_set_up_whole_team, ws_team_play, .finish = ws_team_finish },
};

struct ws_scene
	ws_scenes[WS_NR_DESIGNS * ARRAY_SIZE(ws_design_scenes) + ARRAY_SIZE(ws_common_scenes)];
size_t ws_nr_scenes;

void ws_list_scenes(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(ws_design_scenes); i++) {
		const u32 traits = WS_HAS_RING | ws_design_scenes[i].traits;

		for (int design = 0; design < WS_NR_DESIGNS; design++) {
			struct ws_scene *scene = &ws_scenes[ws_nr_scenes];

			if ((ws_designs[design]->traits & traits) != traits)
				continue;
			snprintf(scene->name, sizeof(scene->name), "%s%s%s",
				 ws_design_scenes[i].prefix, ws_row_names[design],
				 ws_design_scenes[i].suffix);
			scene->set_up = ws_design_scenes[i].set_up;
			scene->play = ws_design_scenes[i].play;
			scene->design = design;
			ws_nr_scenes++;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(ws_common_scenes); i++)
		ws_scenes[ws_nr_scenes++] = ws_common_scenes[i];
}

const char *ws_scene_source(const struct ws_scene *scene)
{
	return ws_row_names[scene->design];
}
