// SPDX-License-Identifier: GPL-2.0
/* A made-up machine, record and files, for tests that run nothing. */
#include <err.h>
#include <sys/stat.h>

#include "made_up.h"

static const struct ws_cpu ws_cpus[] = {
	{ .cpu = 0, .core = 0 },
	{ .cpu = 1, .core = 0 },
	{ .cpu = 2, .core = 1 },
	{ .cpu = 5, .core = 2, .cache = 1, .node = 1 },
};

const struct ws_topology ws_made_up_machine = { .cpus = ws_cpus, .nr_cpus = ARRAY_SIZE(ws_cpus) };

int ws_made_up_config(struct ws_config *config, const char *words, struct ws_error *error)
{
	ws_config_init(config);
	return ws_config_apply(config, words, error) ?:
		       ws_config_resolve(config, &ws_made_up_machine, NULL, error);
}

const char *ws_line_of(const struct ws_config *config)
{
	static char line[4096];
	struct ws_text text = ws_text_in(line, sizeof(line));

	ws_config_print(config, &text);
	return line;
}

struct ws_record *ws_made_up_record(void)
{
	static const struct ws_counters counters[] = {
		{ .push = 600, .pop = 500, .stolen_from = 100 },
		{ .push = 300, .pop = 450, .steal = 50, .steal_moved = 50, .steal_attempt = 70 },
		{ .ext_push = 100 },
	};
	struct ws_record *record = ws_need(ws_record_alloc(2, 3, 2, 2));
	struct ws_error error;

	if (ws_made_up_config(&record->config, "deque=abp workers=2 workload=stream:1000", &error))
		errx(1, "%s", error.text);
	record->state = WS_STATE_DONE;
	record->verdict = WS_VERDICT_OK;
	record->groups = BIT(WS_GROUP_CORE) | BIT(WS_GROUP_PUSH);
	record->rounds = 1;
	record->elapsed_ns = 2 * NSEC_PER_MSEC;
	record->nr_answers = 1;
	record->answers[0] = (struct ws_answer){ "items", 1000, 1000 };
	for (u32 i = 0; i < record->nr_rows; i++) {
		record->rows[i].place = ws_cpus[i + 1];
		record->rows[i].tid = 700 + i;
		record->rows[i].role = i < 2 ? WS_ROLE_WORKER : WS_ROLE_PRODUCER;
		record->rows[i].counters = counters[i];
		ws_counters_add_thread(&record->total, &counters[i]);
	}
	ws_record_matrix(record)[2] = 100;
	ws_record_timeline(record)[0] = (struct ws_timeline_entry){ .thread = 0,
								    .kind = WS_TIMELINE_EXEC };
	ws_record_timeline(record)[1] = (struct ws_timeline_entry){
		.at_ns = 9, .value = 2, .thread = 1, .kind = WS_TIMELINE_STEAL
	};
	return record;
}

void ws_made_up_file(const char *path, const char *text)
{
	char root[] = "root-XXXXXX", folder[PATH_MAX];
	static bool entered;
	FILE *file;

	if (!entered && (chdir(getenv("TMPDIR") ?: "/tmp") || !mkdtemp(root) || chdir(root)))
		err(1, "%s", root);
	entered = true;
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
		mkdir(folder, 0700);
	}
	file = fopen(path, "we");
	if (!file || fputs(text, file) < 0 || fclose(file))
		err(1, "%s", path);
}
