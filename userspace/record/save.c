// SPDX-License-Identifier: GPL-2.0
/* Saving a recording as a task table, with a note for each thing that the table cannot show. */
#include "record/record.h"

#include "input/tasks/tasks.h"

/* Time that the table may misrepresent gets a note if it is this percentage of the work. */
#define NOTABLE_PERCENT 2

/* libgomp runs a whole taskloop inline if that would leave more tasks than this for each thread. */
#define GOMP_TASKS_A_THREAD 64

static __printf(2, 3) void add_note(const struct ws_row_writer *writer, const char *format, ...)
{
	char *text __free(free) = NULL;
	va_list args;

	va_start(args, format);
	text = ws_vsprintf(format, args);
	va_end(args);
	fprintf(writer->out, WS_TASK_NOTE "%s\n", text);
	ws_note("%s", text);
}

static double percent(const struct ws_row_writer *writer, u64 ns)
{
	return 100 * (double)min_t(u64, ns, writer->work_ns) / (double)writer->work_ns;
}

static void add_notes(const struct ws_row_writer *writer, const struct ws_log *log,
		      const struct ws_strand_totals *totals)
{
	const double locked = percent(writer, log->locked_ns);
	const double waited = percent(writer, max_t(s64, log->waited_ns, 0));

	if (!totals->exited)
		add_note(writer, "the program did not reach exit(), so %s.",
			 "this ends with its last spawn or wait");
	if (log->other_processes)
		add_note(writer, "only the first process that had a parallel region is recorded.");
	if (log->locks && locked >= 1)
		add_note(writer,
			 "locks are not modelled, and were held for %.0f%% of the time. %s %.1fx.",
			 locked, "If that is one lock, the speed-up cannot pass", 100 / locked);
	else if (log->locks)
		add_note(writer, "locks are not modelled, and were taken %llu time%s.", log->locks,
			 ws_plural(log->locks));
	if (waited >= NOTABLE_PERCENT)
		add_note(writer, "%.0f%% of the time was spent asleep, as for I/O. %s", waited,
			 "That is not modelled, and counts as work.");
	if (percent(writer, totals->looped_ns) >= NOTABLE_PERCENT)
		add_note(writer, "%.0f%% of the work is in loops that more threads would share. %s",
			 percent(writer, totals->looped_ns), "They are cut into equal parts.");
	if (percent(writer, totals->unshared_ns) >= NOTABLE_PERCENT)
		add_note(
			writer,
			"%.0f%% of the work is in a region but in no task, and counts as %s",
			percent(writer, totals->unshared_ns),
			"serial. That is wrong for sections, or if threads divide it by their numbers.");
	if (log->nested_tasks)
		add_note(writer, "%llu tasks are in nested regions. They count as serial, %s.",
			 log->nested_tasks, "since such a region has one thread by default");
	if (log->gomp_chunks > 2 * GOMP_TASKS_A_THREAD)
		add_note(
			writer,
			"a taskloop makes %llu tasks. gcc's libgomp runs it serially on %s %llu threads.",
			log->gomp_chunks, "fewer than",
			DIV_ROUND_UP(log->gomp_chunks, GOMP_TASKS_A_THREAD));
	if (log->asked_for_threads)
		add_note(writer, "the program asked for the number of threads, and was told 1. %s",
			 "If a cut-off depends on that, it would make more tasks on more threads.");
}

static int check_log(const struct ws_recording *recording)
{
	const struct ws_log *log = recording->log;
	const char *why = NULL;

	if (log->error && log->error != E2BIG)
		return ws_complain(WS_EXIT_UNABLE, "cannot keep the recording: %s; %s",
				   strerror(log->error), "TMPDIR chooses its folder");
	if (log->error)
		why = ws_phrase("it has over %lluM spawns and waits; give it a smaller input",
				WS_LOG_MOST_EVENTS >> 20);
	else if (log->overlapped)
		why = "two of its threads ran parallel regions at once";
	else if (log->reordered)
		why = "it has tasks that wait for an outside event, such as detached ones";
	else if (!log->claimed && !recording->has_libomp)
		return ws_complain(WS_EXIT_UNABLE, "%s showed no tasks; %s", recording->program,
				   "recording OpenMP needs LLVM's libomp (on Debian, libomp5)");
	else if (!log->claimed)
		why = "it ran no tasks of OpenMP or fork_join.h, or it is linked statically";
	return why ? ws_complain(WS_EXIT_USAGE, "cannot record %s: %s", recording->program, why) :
		     0;
}

static int check_table(const struct ws_recording *recording, const struct ws_row_writer *writer,
		       u64 spawns)
{
	if (!spawns)
		return ws_complain(
			WS_EXIT_USAGE, "cannot record %s: it has no tasks %s", recording->program,
			recording->log->nested_tasks ?
				"but in nested regions, which have one thread by default" :
				"that another thread could run; parallel loops alone make none");
	if (writer->rows > WS_GRAPH_MAX_NODES || writer->dependences > WS_GRAPH_MAX_EDGES)
		return ws_complain(WS_EXIT_USAGE,
				   "cannot record %s: %s %uM tasks and %uM dependences",
				   recording->program, "it is too large; the limits are",
				   WS_GRAPH_MAX_NODES >> 20, WS_GRAPH_MAX_EDGES >> 20);
	return WS_EXIT_OK;
}

int ws_recording_save(const struct ws_recording *recording, struct ws_atomic_file *output)
{
	static char buffer[256 << 10];
	struct ws_row_writer writer = { output->out };
	struct ws_strand_totals totals;
	struct ws_sites sites;
	int status = check_log(recording);

	if (!status) {
		setvbuf(writer.out, buffer, _IOFBF, sizeof(buffer));
		fputs("id,ns,after,name\n", writer.out);
		ws_sites_find(&sites, recording);
		totals = ws_write_strands(&writer, recording, &sites);
		ws_sites_free(&sites);
		status = check_table(recording, &writer, totals.spawns);
	}
	if (status) {
		ws_atomic_file_discard(output);
		return status;
	}

	add_notes(&writer, recording->log, &totals);
	status = ws_atomic_file_commit(output);
	if (status)
		return status;
	if (sites.lacks_lines)
		ws_note("some names lack a line; that needs addr2line, and a build with -g");
	ws_note("recorded %llu spawn%s on one thread, as %llu tasks with %.3f s of work. %s",
		totals.spawns, ws_plural(totals.spawns), writer.rows, (double)writer.work_ns / 1e9,
		"Locks, I/O and cache traffic between threads are not modelled.");
	ws_note("next: wsbench analyze --tasks %s", ws_keep(ws_shell_word(output->to.name)));
	return WS_EXIT_OK;
}
