// SPDX-License-Identifier: GPL-2.0
/* What three threads do under the weak memory model. Each schedule draws its own script. */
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

static void ws_set_up_spills(int design)
{
	ws_set_up(design, 4, 12);
}

static void ws_set_up_inbox(int design)
{
	ws_set_up(design, ws_model_random(2) ? 2 : 4, 0);
}

/* Thief 1 robs the owner. Thief 2 robs both, so a batch is stolen while it arrives. */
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

static void ws_offer(void)
{
	if (ws_terminator_offer(&ws_rig_terminator) && ws_rig_pending())
		ws_model_fail("the phase ended with a task still queued");
}

/* An idle worker looks a few times and then gives up, which keeps each schedule finite. */
static bool ws_wait_for_work(u32 thread)
{
	for (u32 looks = 0; looks < 3 && !ws_terminator_done(&ws_rig_terminator); looks++) {
		if (ws_rig_inbox_length() ||
		    ws_rig_look((thread + 1 + looks % 2) % WS_MODEL_THREADS))
			return ws_terminator_rejoin(&ws_rig_terminator);
	}
	return false;
}

/* The engine's loop, on tasks that may push another: a token that hops between the queues. */
static void ws_play_worker(u32 thread)
{
	u32 children = 3, searches = 4;

	do {
		bool ran = ws_rig_collect() || ws_rig_pop(thread) ||
			   ws_rig_steal(thread,
					(thread + 1 + ws_model_random(2)) % WS_MODEL_THREADS);

		for (; ran; ran = ws_rig_pop(thread)) {
			if (children && ws_model_random(2)) {
				children--;
				ws_rig_push(thread);
			}
		}
		ws_rig_drain(thread);
		ws_offer();
	} while (--searches && ws_wait_for_work(thread));
}

/* A producer that finds its inbox still in use stays active, and so the phase never ends. */
static void ws_play_with_producer(u32 thread)
{
	if (thread < 2) {
		ws_play_worker(thread);
		return;
	}
	for (u32 steps = 1 + ws_model_random(3); steps; steps--)
		ws_rig_submit();
	for (u32 looks = 0; looks < 40; looks++) {
		if (!ws_rig_inbox_length()) {
			ws_offer();
			return;
		}
	}
}

const struct ws_scene ws_scenes[] = {
	{ "abp", ws_set_up_ring, ws_play_ring, WS_DESIGN_abp },
	{ "chase_lev", ws_set_up_ring, ws_play_ring, WS_DESIGN_chase_lev },
	{ "split", ws_set_up_ring, ws_play_ring, WS_DESIGN_split },
	{ "split with rescues", ws_set_up_rescue, ws_play_ring, WS_DESIGN_split },
	{ "pool under abp", ws_set_up_spills, ws_play_spills, WS_DESIGN_abp },
	{ "pool under chase_lev", ws_set_up_spills, ws_play_spills, WS_DESIGN_chase_lev },
	{ "pool under split", ws_set_up_spills, ws_play_spills, WS_DESIGN_split },
	{ "inbox", ws_set_up_inbox, ws_play_inbox, WS_DESIGN_chase_lev },
	{ "termination under chase_lev", ws_set_up_ring, ws_play_worker, WS_DESIGN_chase_lev },
	{ "termination under split", ws_set_up_ring, ws_play_worker, WS_DESIGN_split },
	{ "termination with a producer", ws_set_up_ring, ws_play_with_producer, WS_DESIGN_split },
};

const size_t ws_nr_scenes = ARRAY_SIZE(ws_scenes);
