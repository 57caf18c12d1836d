// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a file's runs. jansson's tree is ten times the size of its text, so a
 * run's bulk is kept only as text and as a record. Parsing is also most of the
 * time that show and compare take, so a large file is shared among threads.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

#include "result/codec.h"

#define MAX_HELPERS 7
#define RUNS_FOR_A_HELPER 64

struct batch {
	struct ws_piece *pieces;
	size_t count;
	size_t next;
};

static void parse_piece(struct ws_piece *piece)
{
	static const char *const bulk[] = { "queues",	"producers",  "steal_matrix",
					    "timeline", "last_round", "phases" };
	struct ws_span text = piece->text;
	struct ws_error error;
	json_error_t syntax;
	json_t *json;

	json = json_loadb(text.at, text.length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &syntax);
	if (!json) {
		piece->malformed_at = text.at + syntax.position;
		piece->fault = ws_need(strdup(syntax.text));
	} else if (ws_decode_run(&piece->run, json, &error)) {
		piece->fault = ws_need(strdup(error.text));
	} else {
		piece->run->text = ws_need(strndup(text.at, text.length));
		for (size_t i = 0; i < ARRAY_SIZE(bulk); i++)
			json_object_del(json, bulk[i]);
	}
	json_decref(json);
}

static void *parse_batch(void *argument)
{
	struct batch *batch = argument;
	size_t index;

	while ((index = __atomic_fetch_add(&batch->next, 1, __ATOMIC_RELAXED)) < batch->count)
		parse_piece(&batch->pieces[index]);
	return NULL;
}

void ws_parse_pieces(struct ws_piece *pieces, size_t count)
{
	size_t wanted = min_t(size_t, count / RUNS_FOR_A_HELPER, get_nprocs() - 1);
	struct batch batch = { .pieces = pieces, .count = count };
	pthread_t helpers[MAX_HELPERS];
	size_t started = 0;

	while (started < min_t(size_t, wanted, MAX_HELPERS) &&
	       !pthread_create(&helpers[started], NULL, parse_batch, &batch))
		started++;
	parse_batch(&batch);
	while (started)
		pthread_join(helpers[--started], NULL);
}
