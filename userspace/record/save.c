// SPDX-License-Identifier: GPL-2.0
/* Saving a recording as a task table, with a note for each thing that the table cannot show. */
#include "record/record.h"

#include "input/tasks/tasks.h"

/* Time that the table may misrepresent gets a note if it is this percentage of the work. */
#define NOTABLE_PERCENT 2

/* libgomp runs a whole taskloop inline if that would leave more tasks than this for each thread. */
#define GOMP_TASKS_A_THREAD 64

/* A note applies if its @figure is @least or more. The first sentence may print that. */
struct note {
	double figure;
	double least;
	const char *sentences[3];
};

static double percent(const struct ws_row_writer *writer, u64 ns)
{
	return 100 * (double)min_t(u64, ns, writer->work_ns) / (double)writer->work_ns;
}

static void add_note(const struct ws_row_writer *writer, const char *text)
{
	fprintf(writer->out, WS_TASK_NOTE "%s\n", text);
	ws_note("%s", text);
}

static const char *describe_failure(const struct ws_recording *recording)
{
	return recording->signal ?
		       ws_phrase("was ended by a signal (%s)", strsignal(recording->signal)) :
		       ws_phrase("exited with %d", recording->status);
}

static void add_notes(const struct ws_row_writer *writer, const struct ws_recording *recording,
		      const struct ws_strand_totals *totals)
{
	const struct ws_log *log = recording->log;
	const double locked = percent(writer, log->locked_ns);
	const u64 gomp_threads = DIV_ROUND_UP(log->gomp_chunks, GOMP_TASKS_A_THREAD);
	const struct note notes[] = {
		{ log->other_processes,
		  1,
		  { "only the first process that had a parallel region is recorded." } },
		{ percent(writer, log->other_threads_ns),
		  10 * NOTABLE_PERCENT,
		  { "other threads did work of their own, which is left out.",
		    "A wait for them counts as serial work." } },
		{ locked < 1 ? (double)log->locks : 0,
		  1,
		  { "locks are not modelled, and were taken %.0f times." } },
		{ locked,
		  1,
		  { "locks are not modelled, and were held for %.0f%% of the time.",
		    ws_phrase("If that is one lock, the speed-up cannot pass %.1fx.",
			      100 / locked) } },
		{ percent(writer, max_t(s64, log->waited_ns, 0)),
		  NOTABLE_PERCENT,
		  { "%.0f%% of the time was spent asleep, as for I/O.",
		    "That is not modelled, and counts as work." } },
		{ percent(writer, totals->looped_ns),
		  NOTABLE_PERCENT,
		  { "%.0f%% of the work is in loops or sections that more threads would share.",
		    "They are cut into equal parts, whatever their schedule." } },
		{ percent(writer, totals->guessed_ns),
		  NOTABLE_PERCENT,
		  { "%.0f%% of the work seems to be in gcc's static loops, which report nothing.",
		    "It is cut into equal parts.",
		    "That is too hopeful for few iterations, or if only the master runs it." } },
		{ totals->loops_spawn,
		  1,
		  { "a parallel loop spawns tasks.",
		    "Its iterations are taken to have equal numbers of waits, or of spawns." } },
		{ percent(writer, totals->unshared_ns),
		  NOTABLE_PERCENT,
		  { "%.0f%% of the work is in no single construct or known loop.",
		    "It counts as the master's alone, with any tasks that it spawns.",
		    "That is wrong if the threads divide it, or if each would repeat it." } },
		{ totals->singles_overlap,
		  1,
		  { "single constructs with no barrier between them count as serial." } },
		{ (double)log->serial_tasks,
		  1,
		  { "%.0f tasks count as serial.",
		    "They are in no region, or in one that is nested or asks for one thread." } },
		{ (double)log->fixed_threads,
		  2,
		  { "a region asks for %.0f threads, and that limit is not modelled." } },
		{ (double)gomp_threads,
		  3,
		  { "gcc's libgomp runs a long taskloop serially on fewer than %.0f threads." } },
		{ log->asked_for_threads,
		  1,
		  { "the program asked for the number of threads, and was told 1.",
		    "If a cut-off depends on that, it would make more tasks on more threads." } },
	};

	if (!totals->exited)
		add_note(writer,
			 ws_phrase("the program %s, so this ends with its last spawn or wait.",
				   recording->signal ? describe_failure(recording) :
						       "did not reach exit()"));
	for (const struct note *note = notes; note < notes + ARRAY_SIZE(notes); note++) {
		char *text __free(free) = NULL;

		if (!(note->figure >= note->least))
			continue;
		text = ws_sprintf(note->sentences[0], note->figure);
		for (size_t i = 1; i < ARRAY_SIZE(note->sentences) && note->sentences[i]; i++)
			ws_append(&text, " ", "%s", note->sentences[i]);
		add_note(writer, text);
	}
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
		why = "two of its threads were in parallel regions or teams at once";
	else if (log->reordered)
		why = "it has tasks that wait for an outside event, such as detached ones";
	else if (!log->claimed && recording->status)
		why = ws_phrase("it %s before it ran any task", describe_failure(recording));
	else if (!log->claimed && !recording->has_libomp)
		return ws_complain(WS_EXIT_UNABLE, "%s showed no tasks; %s", recording->program,
				   "recording OpenMP needs LLVM's libomp (on Debian, libomp5)");
	else if (!log->claimed)
		why = ws_phrase("it ran no tasks of OpenMP or fork_join.h; %s",
				"a region that asks for one thread, and a static link, show none");
	return why ? ws_complain(WS_EXIT_USAGE, "cannot record %s: %s", recording->program, why) :
		     0;
}

static int check_table(const struct ws_recording *recording, const struct ws_row_writer *writer,
		       u64 spawns)
{
	if (!spawns)
		return ws_complain(WS_EXIT_USAGE, "cannot record %s: it has no tasks %s",
				   recording->program,
				   recording->log->serial_tasks ?
					   "but in regions that are nested or ask for one thread" :
					   "that another thread could run; loops alone make none");
	if (writer->rows > WS_GRAPH_MAX_NODES || writer->dependences > WS_GRAPH_MAX_EDGES)
		return ws_complain(WS_EXIT_USAGE,
				   "cannot record %s: the limits are %uM tasks and %uM dependences",
				   recording->program, WS_GRAPH_MAX_NODES >> 20,
				   WS_GRAPH_MAX_EDGES >> 20);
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

	add_notes(&writer, recording, &totals);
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
