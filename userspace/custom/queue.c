// SPDX-License-Identifier: GPL-2.0
/* Reads users' queues, names them, and enters them in the table of designs. */
#include "custom/queue.h"

#include <stdlib.h>

#include "util/input.h"
#include "util/spawn.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static struct ws_custom_queue queues[WS_MAX_CUSTOM];
static u32 nr_queues;

const struct ws_custom_queue *ws_custom_queue(u64 design)
{
	return design - WS_NR_DESIGNS < nr_queues ? &queues[design - WS_NR_DESIGNS] : NULL;
}

const struct ws_custom_queue *ws_custom_find(const char *hash, const char *name)
{
	struct ws_custom_queue *found = NULL, *namesake = NULL;

	for (struct ws_custom_queue *queue = queues; queue < queues + nr_queues; queue++) {
		if (!strcmp(queue->name, name))
			namesake = queue;
		if (!strcmp(queue->hash, hash) && (!found || queue == namesake))
			found = queue;
	}
	if (found && namesake && found != namesake && found->path && namesake->path) {
		ws_note("%s is deque=%s, as it was in the saved runs", found->path, name);
		memcpy(namesake->name, found->name, sizeof(found->name));
		snprintf(found->name, sizeof(found->name), "%s", name);
	}
	return found;
}

bool ws_custom_has_files(void)
{
	for (u32 i = 0; i < nr_queues; i++) {
		if (queues[i].path)
			return true;
	}
	return false;
}

static void enter(struct ws_custom_queue *queue, const char *name, const char *hash)
{
	snprintf(queue->name, sizeof(queue->name), "%s", name);
	snprintf(queue->hash, sizeof(queue->hash), "%s", hash);
	queue->design = (struct ws_design){
		.name = queue->name,
		.meaning = "a queue of your own",
		.traits = WS_CUSTOM_TRAITS,
		.hash = queue->hash,
	};
	ws_designs[WS_NR_DESIGNS + (queue - queues)] = &queue->design;
	nr_queues += queue == queues + nr_queues;
}

void ws_custom_add_listed(char *lines)
{
	while (lines && nr_queues < WS_MAX_CUSTOM) {
		char *hash = strsep(&lines, "\n");
		const char *name = strsep(&hash, " ");

		if (hash)
			enter(&queues[nr_queues], name, hash);
	}
}

/* A file may take the place of one of the module's queues, but not of another file. */
static bool is_taken(const char *name)
{
	for (u32 i = 0; i < WS_NR_DESIGNS + nr_queues; i++) {
		if (!strcasecmp(ws_designs[i]->name, name))
			return i < WS_NR_DESIGNS || ws_custom_queue(i)->path;
	}
	return !strcasecmp(name, "auto");
}

/* The file's base name, as a word that needs no quoting. scripts/wrap-queues does the same. */
static void choose_name(const char *path, char name[WS_QUEUE_NAME_SIZE])
{
	const char *base = basename(path), *dot = strrchr(base, '.');
	const int length = min_t(int, dot &&dot > base ? dot - base : strlen(base), 32);
	u32 copy = 1;

	snprintf(name, WS_QUEUE_NAME_SIZE, "%.*s", length, base);
	for (char *at = name; *at; at++) {
		if (!isascii(*at) || !(isalnum(*at) || (at > name && strchr("-.", *at))))
			*at = '_';
	}
	while (is_taken(name))
		snprintf(name + length, WS_QUEUE_NAME_SIZE - length, "-%u", ++copy);
	if (copy > 1)
		ws_note("%s is deque=%s, because the name %.*s is taken", path, name, length, name);
}

/* Free *@text whatever this returns. */
static int read_source(const char *path, char **text)
{
	struct ws_error error;
	int status = WS_EXIT_OK;
	size_t size;
	FILE *file;

	*text = ws_need(calloc(WS_MAX_QUEUE_BYTES + 2, 1));
	if (ws_input_open(&file, path, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	size = fread(*text, 1, WS_MAX_QUEUE_BYTES + 1, file);
	if (ferror(file))
		status = ws_complain(WS_EXIT_USAGE, "%s: %m", path);
	else if (size > WS_MAX_QUEUE_BYTES)
		status = ws_complain(WS_EXIT_USAGE, "%s: a queue's file may have at most 1 MiB",
				     path);
	else if (strlen(*text) < size)
		status = ws_complain(WS_EXIT_USAGE,
				     "%s: it has NUL bytes, as UTF-16 does; save it as UTF-8",
				     path);
	ws_input_close(file);
	return status;
}

int ws_custom_add(const char *path, u64 *design)
{
	struct ws_custom_queue *queue = queues;
	char name[WS_QUEUE_NAME_SIZE], *text, *hash;
	int status;

	status = read_source(path, &text);
	if (!status && ws_spawn((const char *[]){ "sha256sum", NULL }, ws_span_of(text), &hash))
		status = ws_complain(WS_EXIT_UNABLE, "%s: cannot work out its hash", path);
	if (status)
		goto out_text;

	choose_name(path, name);
	while (queue < queues + nr_queues && strcasecmp(queue->name, name) != 0)
		queue++;
	if (queue == queues + WS_MAX_CUSTOM) {
		status = ws_complain(WS_EXIT_USAGE, "--queue %s: there may be at most %d queues",
				     path, WS_MAX_CUSTOM);
		goto out_hash;
	}
	enter(queue, name, hash);
	queue->path = path;
	/* A compiler takes the mark only at the very start, where it will no longer be. */
	queue->text = ws_need(strdup(text + (strncmp(text, BYTE_ORDER_MARK, 3) ? 0 : 3)));
	*design = WS_NR_DESIGNS + (queue - queues);
out_hash:
	free(hash);
out_text:
	free(text);
	return status;
}
