// SPDX-License-Identifier: GPL-2.0
/*
 * One frame of wsbench top. Its columns have fixed widths, so that figures stay in place. Every
 * figure is rounded, so there are only so many phrases, however long it runs.
 */
#include "view/view.h"
#include "view/reports.h"

#define LABEL_WIDTH 9
#define CELL_WIDTH 9

/* Every frame has two lines of heading, a line of titles and a line for the total. */
#define FIXED_LINES 4

enum measure {
	TASK_RATE,
	RATE,
	TIME_SHARE
};

struct column {
	const char *title;
	enum measure measure;
	size_t counter;
};

/* The most useful columns come first, because a narrow window drops the last ones. */
static const struct column columns[] = {
	{ "tasks/s", TASK_RATE, 0 },
	{ "steal/s", RATE, WS_COUNTER_INDEX(steal) },
	{ "exec", TIME_SHARE, WS_COUNTER_INDEX(exec_ns) },
	{ "search", TIME_SHARE, WS_COUNTER_INDEX(search_ns) },
	{ "idle", TIME_SHARE, WS_COUNTER_INDEX(idle_ns) },
	{ "spill/s", RATE, WS_COUNTER_INDEX(overflow_push) },
	{ "taken/s", RATE, WS_COUNTER_INDEX(stolen_from) },
	{ "push/s", RATE, WS_COUNTER_INDEX(push) },
	{ "tries/s", RATE, WS_COUNTER_INDEX(steal_attempt) },
	{ "raced/s", RATE, WS_COUNTER_INDEX(steal_contended) },
};

struct page {
	FILE *out;
	const struct ws_frame *frame;
	u32 lines;
};

/* Print as much of @line as the window holds, and free it. */
static void print_line(struct page *page, char *line)
{
	const struct ws_frame *frame = page->frame;

	if (!frame->height || page->lines++ < frame->height)
		fprintf(page->out, "%.*s\n", (int)frame->width ?: INT_MAX, ws_printable(line));
	free(line);
}

static size_t columns_that_fit(const struct ws_frame *frame)
{
	if (!frame->width)
		return ARRAY_SIZE(columns);
	return min_t(size_t, ARRAY_SIZE(columns),
		     (max_t(u32, frame->width, LABEL_WIDTH) - LABEL_WIDTH) / CELL_WIDTH);
}

static const char *measure(const struct column *column, const struct ws_counters *done,
			   u64 interval_ns)
{
	u64 count = ws_counter_get(done, column->counter);

	if (column->measure == TIME_SHARE)
		return ws_format_share(ws_quotient(ws_time_share(done, count)));
	if (column->measure == TASK_RATE)
		count = ws_counters_tasks(done);
	return ws_format_scaled(ws_quotient(ws_per_second(count, interval_ns)));
}

/* Print a row of figures, or the titles if @done is NULL. */
static void print_cells(struct page *page, const char *label, const struct ws_counters *done)
{
	char *line = ws_sprintf("%-*s", LABEL_WIDTH, label);

	for (size_t i = 0; i < columns_that_fit(page->frame); i++)
		ws_append(&line, "", "%*s", CELL_WIDTH,
			  done ? measure(&columns[i], done, page->frame->interval_ns) :
				 columns[i].title);
	print_line(page, line);
}

/*
 * Each run has new threads, so their ids tell runs apart. If the run is new, everything
 * that it has counted falls within the interval.
 */
static bool same_run(const struct ws_record *before, const struct ws_record *after)
{
	return before && before->nr_rows == after->nr_rows &&
	       before->rows[0].tid == after->rows[0].tid;
}

static void print_queues(struct page *page, const char *label, u32 first, u32 last)
{
	const struct ws_frame *frame = page->frame;
	struct ws_counters sum, done;

	ws_counters_clear(&sum);
	for (u32 i = first; i <= last; i++) {
		done = frame->after->rows[i].counters;
		if (same_run(frame->before, frame->after))
			ws_counters_subtract(&done, &frame->before->rows[i].counters);
		ws_counters_add_thread(&sum, &done);
	}
	print_cells(page, label, &sum);
}

static void print_heading(struct page *page)
{
	const struct ws_record *record = page->frame->after;
	const u32 of_machine = page->frame->emulated ? BIT(WS_CAVEAT_EMULATED) : 0;
	const char *tag = ws_caveat_tag(of_machine | ws_record_caveats(record));
	static const char *const names[] = { "deque", "workload", "size", "overflow", "victim" };
	char *line;

	if (record->state == WS_STATE_DONE)
		line = ws_sprintf("wsbench: done%s, %s%s%s", tag, ws_verdict_name(record->verdict),
				  *record->reason.text ? ": " : "", record->reason.text);
	else
		line = ws_sprintf("wsbench: %s%s, %u workers, %s rounds done",
				  ws_state_name(record->state), tag, record->nr_workers,
				  ws_format_scaled(ws_real(record->rounds)));
	print_line(page, line);

	line = ws_need(strdup(""));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct ws_param *param = ws_param_find(names[i]);

		if (ws_param_applies(param, &record->config))
			ws_append(&line, " ", "%s=%s", names[i],
				  ws_keep(ws_param_text(param, &record->config)));
	}
	print_line(page, line);
}

void ws_print_rates(FILE *out, const struct ws_frame *frame)
{
	struct page page = { .out = out, .frame = frame };
	u32 first, last, end, together = 1;

	if (!frame->after) {
		print_line(&page, ws_sprintf("wsbench: idle; nothing has run yet"));
		return;
	}
	print_heading(&page);
	print_cells(&page, "queue", NULL);
	print_queues(&page, "all", 0, frame->after->nr_workers - 1);

	end = min_t(u32, frame->last, frame->after->nr_workers - 1);
	if (frame->first > end) {
		print_line(&page, ws_sprintf("this run has no queue %u", frame->first));
		return;
	}
	if (frame->height && frame->height <= FIXED_LINES)
		return;
	while (frame->height && (end - frame->first) / together >= frame->height - FIXED_LINES)
		together *= 2;
	for (first = frame->first; first <= end; first = last + 1) {
		last = min_t(u32, first + together - 1, end);
		print_queues(&page, ws_phrase(first == last ? "%u" : "%u-%u", first, last), first,
			     last);
	}
}
