// SPDX-License-Identifier: GPL-2.0
/*
 * Running a survey within its time. A sweep is first tried with one run of each variant, on
 * workloads that grow for as long as enough such passes would fit in the step's share. A step that
 * cannot fit even its smallest takes time from the later ones, which tell less.
 */
#include <sys/mman.h>

#include "experiment/survey/survey.h"
#include "stats/statistics.h"
#include "util/file.h"

/* A real machine is noisy, so there more runs are worth more than larger workloads. */
#define FEWEST_RUNS WS_RUNS_FOR_INTERVAL
#define WANTED_RUNS 12
#define MOST_RUNS 31
#define MOST_SIMULATED_RUNS 10

/* A trial's workloads are at most 2^this times those of the one before. */
#define LONGEST_STRIDE 3

/* With hundreds of workers a run is large. Past the wanted runs, a step saves at most this much. */
#define STEP_BYTES_A_MINUTE (4 << 20)

/* The end of the time is kept for stopping the last step, and for saving. */
#define RESERVE(budget_ns) ((budget_ns) / 16)

/* What one command did. */
struct attempt {
	int status;
	u64 ns;
	size_t bytes;
	bool late;		  /* it was stopped at its deadline */
	char *output;		  /* unless it is a sweep */
	struct ws_result *result; /* or NULL */
	const char *command;
};

static u64 time_until(u64 deadline_ns)
{
	return deadline_ns - min_t(u64, deadline_ns, ws_now_ns());
}

static void forget(struct attempt *attempt)
{
	free(attempt->output);
	ws_result_free(attempt->result);
	*attempt = (struct attempt){};
}

/* Run @line, and free it. This replaces what @attempt held. */
static void make_attempt(struct attempt *attempt, struct ws_words line, u64 deadline_ns)
{
	const int out __free(close) = memfd_create("output", MFD_CLOEXEC);
	const bool sweeps = !strcmp(line.words[0], "run");
	const u64 began = ws_now_ns();

	forget(attempt);
	attempt->command = ws_public_command(line.words);
	if (sweeps)
		ws_words_split(&line, line.quiet ? "--warmup 0 --format json" : "--format json");
	attempt->status = ws_run_self(&line, out, time_until(deadline_ns));
	attempt->late = attempt->status && !time_until(deadline_ns);
	attempt->bytes = max_t(off_t, lseek(out, 0, SEEK_END), 0);
	if (attempt->bytes && sweeps &&
	    ws_result_load(&attempt->result, ws_phrase("/proc/self/fd/%d", out)))
		attempt->status = attempt->status ?: WS_EXIT_FAILED;
	if (attempt->bytes && !sweeps)
		attempt->output = ws_read_file(ws_phrase("/proc/self/fd/%d", out), NULL);
	attempt->ns = ws_now_ns() - began;
	ws_words_free(&line);
}

static void try_once(struct attempt *attempt, const struct ws_survey *survey, struct ws_step *step,
		     u64 deadline_ns)
{
	struct ws_words line;

	step->runs = 1;
	line = ws_step_command(survey, step, 0, survey->backend.machine);
	line.quiet = true;
	make_attempt(attempt, line, deadline_ns);
}

/*
 * By how many powers of two the workloads of @trial can grow, if a pass may take @pass_ns. Starting
 * threads and saving runs take no longer then. The rest is about twice the measured time.
 */
static int room_to_grow(const struct attempt *trial, u64 pass_ns)
{
	u64 growing_ns = 0;

	for (size_t i = 0; i < trial->result->nr_runs; i++)
		growing_ns += ws_outcome_simulated(trial->result->runs[i]) ?
				      trial->ns / trial->result->nr_runs * 3 / 4 :
				      2 * trial->result->runs[i]->record->elapsed_ns;
	growing_ns = min_t(u64, growing_ns, trial->ns) ?: 1;
	return pass_ns > trial->ns ? fls64(1 + (pass_ns - trial->ns) / growing_ns) - 1 : 0;
}

static bool has_failed_run(const struct ws_result *result)
{
	for (size_t i = 0; result && i < result->nr_runs; i++)
		if (result->runs[i]->record->verdict == WS_VERDICT_FAILED)
			return true;
	return false;
}

/*
 * Enlarge the step's workloads while @passes would end by @due_ns, and leave the last good trial in
 * @trial. One that outgrows the time or the memory is dropped, but one that finds a fault is kept.
 */
static void grow(struct attempt *trial, const struct ws_survey *survey, struct ws_step *step,
		 u64 passes, u64 due_ns)
{
	while (!trial->status && trial->result && !ws_interrupted()) {
		const int room = room_to_grow(trial, time_until(due_ns) / (passes + 1));
		const int stride = min_t(int, min_t(int, room, LONGEST_STRIDE),
					 ws_most_scale(survey, step) - step->scale);
		struct attempt larger = {};

		if (stride < 1)
			return;
		step->scale += stride;
		try_once(&larger, survey, step, ws_now_ns() + time_until(due_ns) / FEWEST_RUNS);
		if (larger.status && !has_failed_run(larger.result)) {
			step->scale -= stride;
			forget(&larger);
			return;
		}
		forget(trial);
		*trial = larger;
	}
}

/* Make the step's runs. If they are stopped before they match the trial in @attempt, that stays. */
static void replace_trial(struct attempt *attempt, const struct ws_survey *survey,
			  const struct ws_step *step, u64 end_ns)
{
	struct attempt whole = {};

	make_attempt(&whole, ws_step_command(survey, step, 0, survey->backend.machine), end_ns);
	if ((whole.late || ws_interrupted()) && attempt->result && !has_failed_run(whole.result) &&
	    (!whole.result || whole.result->nr_runs < attempt->result->nr_runs)) {
		ws_json_set(attempt->result->json, "cut_short", json_true());
		forget(&whole);
		return;
	}
	forget(attempt);
	*attempt = whole;
}

static void run_sweep(struct attempt *attempt, const struct ws_survey *survey, struct ws_step *step,
		      u64 end_ns)
{
	const bool simulated = survey->backend.machine;
	const u64 left_ns = time_until(end_ns), share_ns = ws_step_share(survey, step, left_ns);
	const u64 due_ns = end_ns - left_ns + share_ns, warmup = !simulated;
	const u64 bytes = survey->budget_ns / NSEC_PER_SEC * STEP_BYTES_A_MINUTE / 60;
	u64 passes;

	/* No step takes over half of what the later ones have. */
	end_ns = due_ns + (end_ns - due_ns) / 2;
	step->scale = ws_least_scale(survey, step);
	try_once(attempt, survey, step, end_ns);

	/* The first trial of a user's queue was mostly its compilation. */
	if (!attempt->status && ws_step_has_queue(survey, step) &&
	    attempt->ns < time_until(end_ns) / 2)
		try_once(attempt, survey, step, end_ns);
	grow(attempt, survey, step, warmup + (simulated ? FEWEST_RUNS : WANTED_RUNS), due_ns);

	passes = warmup + min_t(u64, max_t(u64, bytes / (attempt->bytes ?: 1), WANTED_RUNS),
				simulated ? MOST_SIMULATED_RUNS : MOST_RUNS);
	passes = min_t(u64, passes,
		       max_t(u64, time_until(due_ns) / attempt->ns, warmup + FEWEST_RUNS));
	passes = min_t(u64, passes, time_until(end_ns) / attempt->ns);

	if (ws_interrupted() && attempt->result)
		ws_json_set(attempt->result->json, "cut_short", json_true());

	/*
	 * The trial stands if it found a fault, or if there is no time for a test. One that could
	 * not run is repeated, this time with its messages.
	 */
	if (ws_interrupted() || attempt->late || has_failed_run(attempt->result) ||
	    (attempt->result && passes < warmup + WS_RUNS_FOR_TEST))
		return;
	step->runs = max_t(u64, passes, warmup + 1) - warmup;
	replace_trial(attempt, survey, step, end_ns);
}

/* Calibrate, and simulate each variant of the step before this one once. */
static void run_simulator(struct attempt *attempt, const struct ws_survey *survey,
			  const struct ws_step *step, u64 end_ns)
{
	const int model __free(close) = memfd_create("machine", 0);
	struct ws_step real = step[-1];
	struct ws_words line = { .quiet = true };

	ws_words_split(&line, ws_phrase("%s --seconds 0 -o -", step->row->command));
	make_attempt(attempt, line, end_ns);
	if (attempt->status || !ws_write_all(model, attempt->output, attempt->bytes))
		return;
	real.runs = 1;
	make_attempt(attempt,
		     ws_step_command(survey, &real, 0, ws_phrase("/proc/self/fd/%d", model)),
		     end_ns);

	line = ws_step_command(survey, &real, 0, "machine.json");
	attempt->command =
		ws_phrase("%swsbench %s --seconds 0 -o machine.json && %s",
			  survey->cpu_list ? ws_phrase("taskset -c %s ", survey->cpu_list) : "",
			  step->row->command, ws_public_command(line.words));
	ws_words_free(&line);
	if (attempt->result)
		ws_json_set(step->json, "against", json_string(real.row->name));
}

/* Keep what a command printed, without the folders of the user's files. */
static void keep_output(const struct ws_survey *survey, const struct ws_step *step, char *text)
{
	const char *path = step->queue ?: survey->backend.graph.path ?: "";
	const size_t length = basename(path) - path;
	char *again = strstr(text, "\nTo repeat it: ");
	const char *last = text;
	size_t size;

	/* The page has its own command, without the folders that check's would name. */
	if (again)
		memmove(again, strchrnul(again + 1, '\n'), strlen(strchrnul(again + 1, '\n')) + 1);
	for (char *at = text; length > 1 && (at = memmem(at, strlen(at), path, length));)
		memmove(at, at + length, strlen(at + length) + 1);
	ws_json_set(step->json, "output", ws_json_text(ws_strip_folders(text)));

	/* check begins with its conclusion, and the other commands end with theirs. */
	while (!step->queue && strstr(last, "\n\n"))
		last = strstr(last, "\n\n") + 2;
	size = (strstr(last, "\n\n") ?: strchr(last, '\0')) - last;
	for (char *at = text; (at = strchr(at, '\n'));)
		*at = ' ';
	while (size && last[size - 1] == ' ')
		size--;
	ws_json_set(step->json, "conclusion", ws_json_text(ws_phrase("%.*s", (int)size, last)));
}

static int keep_runs(struct ws_survey *survey, const struct ws_step *step, struct ws_result *result,
		     struct ws_saver *saver)
{
	static const char *const files[] = { "graph", "tasks" };
	json_t *experiment = json_object_get(result->json, "experiment");
	json_auto_t *keys = ws_need(json_pack("{sO}", "step", json_object_get(step->json, "name")));
	int status = WS_EXIT_OK;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (ws_json_string(experiment, files[i]))
			ws_json_set(experiment, files[i],
				    json_string(basename(ws_json_string(experiment, files[i]))));

	/* It grows with the square of the workers, and no answer uses it. */
	ws_json_set(keys, "steal_matrix", json_null());
	ws_json_set(keys, "unknown",
		    json_pack("{ss}", "steal_matrix", "a survey does not keep it"));
	ws_json_set(step->json, "result", json_incref(result->json));
	for (size_t i = 0; i < result->nr_runs; i++) {
		const char *flags = ws_json_string(result->runs[i]->json, "queue_flags");

		json_object_del(keys, "queue_flags");
		if (flags)
			ws_json_set(keys, "queue_flags", ws_json_text(ws_public_flags(flags)));
		if (ws_saver_append(saver,
				    ws_result_copy_run(survey->result, result->runs[i], keys)))
			status = WS_EXIT_UNABLE;
	}
	return status;
}

/* Why a step has nothing to show. */
static const char *explain(const struct ws_step *step, const struct attempt *attempt)
{
	if (ws_interrupted())
		return "the survey was interrupted";
	if (attempt->late || !attempt->status)
		return "there was no time for it, so give the survey more --minutes";
	if (step->queue && !ws_step_is_sweep(step) && attempt->status == WS_EXIT_USAGE)
		return "the queue does not compile, or has code that the checker cannot see";
	return ws_phrase("its command failed with exit status %d", attempt->status);
}

/* Whatever times a faulty queue says so. */
static void note_fault(const struct ws_survey *survey, const struct ws_step *check)
{
	for (const struct ws_step *step = check + 1; step < survey->steps + survey->nr_steps;
	     step++)
		if (step->queue == check->queue || step->row->traits & WS_STEP_QUEUES)
			ws_json_set(step->json, "doubt",
				    json_sprintf("%s has a fault", check->design));
}

static int run_step(struct ws_survey *survey, struct ws_step *step, u64 end_ns,
		    struct ws_saver *saver)
{
	const u64 left_ns = time_until(end_ns), share_ns = ws_step_share(survey, step, left_ns);
	struct attempt attempt = { .late = !left_ns };
	int status;

	if (left_ns && !ws_interrupted()) {
		survey->progress(survey, step, left_ns);
		if (step->row->answer == WS_ANSWER_ERROR &&
		    json_object_get(step[-1].json, "result"))
			run_simulator(&attempt, survey, step, end_ns);
		else if (!ws_step_is_sweep(step))
			make_attempt(&attempt, ws_step_command(survey, step, share_ns, NULL),
				     end_ns - (left_ns - share_ns) / 2);
		else if (step->row->answer != WS_ANSWER_ERROR)
			run_sweep(&attempt, survey, step, end_ns);
	}
	status = attempt.late && !has_failed_run(attempt.result) ? WS_EXIT_OK : attempt.status;
	if (attempt.command)
		ws_json_set(step->json, "command", ws_json_text(attempt.command));

	/* check prints a fault that it found, and fails. */
	if (attempt.result)
		status = keep_runs(survey, step, attempt.result, saver) ?: status;
	else if (attempt.output && !ws_step_is_sweep(step) &&
		 (!attempt.status || (step->queue && attempt.status == WS_EXIT_FAILED)))
		keep_output(survey, step, attempt.output);
	else
		ws_json_set(step->json, "note", json_string(explain(step, &attempt)));
	if (step->queue && attempt.status && json_object_get(step->json, "output")) {
		note_fault(survey, step);
		status = attempt.status;
	}
	forget(&attempt);
	return status;
}

int ws_survey_run(struct ws_survey *survey, struct ws_saver *saver)
{
	const u64 end_ns = survey->began_ns + survey->budget_ns - RESERVE(survey->budget_ns);
	bool failed = false;

	for (struct ws_step *step = survey->steps; step < survey->steps + survey->nr_steps;
	     step++) {
		const int status = ws_step_is_possible(step) ?
					   run_step(survey, step, end_ns, saver) :
					   0;

		if (status == WS_EXIT_USAGE && step == survey->steps &&
		    step->row->traits & WS_STEP_GRAPH)
			return status;
		failed |= status;
	}
	return failed || ws_interrupted() ? WS_EXIT_FAILED : WS_EXIT_OK;
}
