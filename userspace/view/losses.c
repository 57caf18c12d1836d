// SPDX-License-Identifier: GPL-2.0
/* The sentences that explain where a run's lost time went. */
#include <stdlib.h>

#include "queues/designs.h"
#include "util/words.h"
#include "view/losses.h"
#include "view/number.h"
#include "view/table.h"
#include "view/view.h"

#define IDLE "workers were idle for %s of their time: "
#define HIDDEN "workers were idle for %s of their time while work was hidden: "

static const char *const remedies[] = {
	[WS_REMEDY_NONE] = "",
	[WS_REMEDY_QUIETEN] = " Quieten the machine, or choose other cpus.",
	[WS_REMEDY_MORE_WORK] = " Give each round more work.",
};

/* @what is a clause, and @remedy is a sentence. */
static char *describe_disturbance(const struct ws_loss *loss, const char *what, const char *remedy)
{
	if (loss->share > 0)
		return ws_sprintf("%s; workers had no CPU for at least %s of their time. %s", what,
				  ws_format_share(loss->share).text, remedy);
	return ws_sprintf("%s. %s", what, remedy);
}

static char *describe_throttling(const struct ws_outcome *run, const struct ws_loss *loss)
{
	char what[80] = "the cgroup's CPU quota throttled the threads";
	char remedy[80] = "Raise or remove the quota (cpu.max).";
	const double quota = loss->quota;

	if (quota > 0)
		snprintf(what, sizeof(what), "the cgroup's quota of %g CPU%s throttled the threads",
			 quota, quota == 1 ? "" : "s");
	if (quota >= 1 && quota < ws_outcome_cpus(run))
		snprintf(remedy, sizeof(remedy),
			 "Raise or remove the quota (cpu.max), or use at most %.0f thread%s.",
			 floor(quota), quota < 2 ? "" : "s");
	return describe_disturbance(loss, what, remedy);
}

static const char *describe_hiding(const struct ws_outcome *run)
{
	const char *deque = ws_outcome_get(run, "deque") ?: "";

	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		if (ws_designs[i]->hiding && !strcmp(deque, ws_designs[i]->name))
			return ws_designs[i]->hiding;
	}
	return "an owner had not yet offered its tasks to thieves";
}

static char *describe_lock(const struct ws_loss *loss)
{
	char *text = NULL;

	if (loss->races_lost > 0)
		text = ws_sprintf("%s of the visits to the global queue had to wait for its lock.",
				  ws_format_share(loss->races_lost).text);
	if (loss->share > 0)
		ws_append(&text, " ", "%s took %s of the threads' time.",
			  text ? "That" : "waiting for the queues' locks",
			  ws_format_share(loss->share).text);
	return text;
}

static char *describe_busy_lines(const struct ws_outcome *run, const struct ws_loss *loss)
{
	return ws_sprintf("contended cache lines (%s): in %s of the threads' time, %s %s, %s %s.",
			  loss->lines,
			  ws_format_time(ws_real(ws_accounted_ns(&run->record->total))).text,
			  "their overlapping waits for these came to",
			  ws_format_time(loss->lines_ns).text, "and for all other written lines to",
			  ws_format_time(loss->other_lines_ns).text);
}

char *ws_describe_loss(const struct ws_outcome *run, const struct ws_loss *loss)
{
	const struct ws_figure share = ws_format_share(loss->share);
	const struct ws_record *record = run->record;
	const u32 cpus = ws_outcome_cpus(run);

	switch (loss->cause) {
	case WS_CAUSE_TOO_SHORT:
		return ws_sprintf("a round of %s is too short for %u workers: %s for at least %s.",
				  ws_format_time(loss->round_ns).text, record->nr_workers,
				  "it mostly times their start and end. Give each round work",
				  ws_format_time(loss->enough_ns).text);
	case WS_CAUSE_DEEP_GRAPH:
		return ws_sprintf(IDLE
				  "a chain %s objects deep caps the speed-up at %.1fx on %u. %s",
				  share.text,
				  ws_format_count((u64)fmin(fmax(loss->depth, 0), U32_MAX)).text,
				  loss->bound, record->nr_workers,
				  "wsbench analyze says whose it is.");
	case WS_CAUSE_CHUNK_CHAIN:
		return ws_sprintf(IDLE "%s of about %s chunks.", share.text,
				  "each array was scanned as a serial chain",
				  ws_format_scaled(loss->chunks).text);
	case WS_CAUSE_FRONTIER:
		return ws_sprintf("%s, so up to %s tasks waited in the global queue at once.",
				  "a FIFO queue runs a tree breadth first",
				  ws_format_scaled(loss->frontier).text);
	case WS_CAUSE_LOCK:
		return describe_lock(loss);
	case WS_CAUSE_RESTRAINED:
		return ws_sprintf(IDLE "restraint held thieves back, because %s. %s", share.text,
				  loss->serial ? "the work seemed serial" :
						 "their steals cost more than they brought",
				  "-L restraint=on,off shows what that changed.");
	case WS_CAUSE_BUSY_LINES:
		return describe_busy_lines(run, loss);
	case WS_CAUSE_HIDDEN:
		if (!loss->longest_list)
			return ws_sprintf(HIDDEN "%s.", share.text, describe_hiding(run));
		return ws_sprintf(HIDDEN "worker %u held up to %s tasks in its overflow list.",
				  share.text, loss->worker,
				  ws_format_scaled(loss->longest_list).text);
	case WS_CAUSE_CONTENDED:
		return ws_sprintf(
			"contended steals: %s %s lost a race, and searching took %s of the time.",
			ws_format_share(loss->races_lost).text, "of the tries that saw a task",
			share.text);
	case WS_CAUSE_STARVED:
		return ws_sprintf(
			"too little parallelism: %s idle, with %.2f of %u workers busy on average.",
			share.text, loss->busy_workers, record->nr_workers);
	case WS_CAUSE_SHARED_CPUS:
		return ws_sprintf(
			"%u threads shared %u CPU%s; workers waited for one %s of the time.",
			record->nr_rows, cpus, ws_plural(cpus), share.text);
	case WS_CAUSE_LATE:
		return ws_sprintf("all workers were idle at once for %s of the run: %s%s",
				  share.text, "threads were slow to start or wake.",
				  remedies[loss->remedy]);
	case WS_CAUSE_PREEMPTED:
		return ws_sprintf(
			"worker %u was preempted or late, and lost CPU %u for %s of the run.%s",
			loss->worker, record->rows[loss->worker].place.cpu,
			ws_format_share(loss->off_cpu).text, remedies[loss->remedy]);
	case WS_CAUSE_THROTTLED:
		return describe_throttling(run, loss);
	case WS_CAUSE_PAUSED:
		return describe_disturbance(loss, "the process was stopped or frozen",
					    "Repeat the run.");
	default:
		return describe_disturbance(loss, "a thread was moved off its CPU",
					    "Choose cpus that stay online and in the cpuset.");
	}
}

void ws_print_losses(FILE *out, const struct ws_result *result, const struct ws_outcome *run)
{
	bool first = true;

	for (enum ws_cause cause = 0; cause < WS_NR_CAUSES; cause++) {
		const struct ws_loss loss = ws_find_loss(result, run, cause);
		char *text;

		if (!loss.found ||
		    (run->record->verdict != WS_VERDICT_OK && ws_cause_needs_whole_run(cause)))
			continue;
		if (first)
			fputc('\n', out);
		first = false;
		text = ws_describe_loss(run, &loss);
		if (loss.suggestion)
			ws_append(&text, " ", "Try %s=%s.", loss.suggestion->name,
				  loss.suggestion->value);
		ws_print_folded(out, 2, "Lost time: %s", text);
		free(text);
	}
}
