// SPDX-License-Identifier: GPL-2.0
/* Reads users' queues, names them, and enters them in the table of designs. */
#include "custom/queue.h"

static struct ws_custom_queue queues[WS_MAX_CUSTOM];
static u32 nr_queues;

const struct ws_custom_queue *ws_custom_queue(u64 design)
{
	return design - WS_DESIGN_custom < nr_queues ? &queues[design - WS_DESIGN_custom] : NULL;
}

const struct ws_custom_queue *ws_custom_find(const char *hash, const char *name, bool file_only)
{
	struct ws_custom_queue *found = NULL, *namesake = NULL;

	for (struct ws_custom_queue *queue = queues; queue < queues + nr_queues; queue++) {
		if (!strcmp(queue->name, name))
			namesake = queue;
		if (!strcmp(file_only ? queue->source.file_hash : queue->source.hash, hash) &&
		    (!found || queue == namesake))
			found = queue;
	}
	if (found && namesake && found != namesake && found->source.path && namesake->source.path) {
		ws_note("%s is deque=%s, as it was in the saved runs", found->source.path, name);
		memcpy(namesake->name, found->name, sizeof(found->name));
		snprintf(found->name, sizeof(found->name), "%s", name);
	}
	return found;
}

bool ws_custom_has_files(void)
{
	for (u32 i = 0; i < nr_queues; i++) {
		if (queues[i].source.path)
			return true;
	}
	return false;
}

static void enter(struct ws_custom_queue *queue, const char *name, bool has_batch)
{
	snprintf(queue->name, sizeof(queue->name), "%s", name);
	queue->design = (struct ws_design){
		.name = queue->name,
		.meaning = "a queue of your own",
		.traits = WS_CUSTOM_TRAITS(has_batch),
		.hash = queue->source.hash,
	};
	ws_designs[WS_DESIGN_custom + (queue - queues)] = &queue->design;
	nr_queues += queue == queues + nr_queues;
}

void ws_custom_add_listed(char *lines)
{
	while (lines && nr_queues < WS_MAX_CUSTOM) {
		struct ws_queue_source *source = &queues[nr_queues].source;
		char *rest = strsep(&lines, "\n");
		const char *name = strsep(&rest, " "), *hash = strsep(&rest, " ");

		if (!hash)
			continue;
		snprintf(source->hash, sizeof(source->hash), "%s", hash);
		memcpy(source->file_hash, source->hash, sizeof(source->hash));
		enter(&queues[nr_queues], name, rest);
	}
}

/* A file may take the place of one of the module's queues, but not of another file. */
static bool is_taken(const char *name)
{
	for (u32 i = 0; i < WS_DESIGN_custom + nr_queues; i++) {
		if (!strcasecmp(ws_designs[i]->name, name))
			return i < WS_DESIGN_custom || ws_custom_queue(i)->source.path;
	}
	return !strcasecmp(name, "auto") || !strcasecmp(name, "all");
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

int ws_custom_add(const char *path, const char *flags, u64 *design)
{
	struct ws_custom_queue *queue = queues;
	char name[WS_QUEUE_NAME_SIZE];
	int status;

	choose_name(path, name);
	while (queue < queues + nr_queues && strcasecmp(queue->name, name) != 0)
		queue++;
	if (queue == queues + WS_MAX_CUSTOM)
		return ws_complain(WS_EXIT_USAGE, "--queue %s: there may be at most %d queues",
				   path, WS_MAX_CUSTOM);
	status = ws_source_read(&queue->source, path, flags);
	if (status)
		return status;
	enter(queue, name, queue->source.has_batch);
	*design = WS_DESIGN_custom + (queue - queues);
	return WS_EXIT_OK;
}
