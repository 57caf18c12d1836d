// SPDX-License-Identifier: GPL-2.0
/* Naming the sites of a recording by function and line, with addr2line. */
#include "record/record.h"

#include "util/process.h"

#define LONGEST_WORD 80

/* Keep @length bytes of @text, less whatever means something in a table or to a spreadsheet. */
static const char *keep_word(const char *text, size_t length)
{
	char *word = ws_printable(ws_need(strndup(text, min_t(size_t, length, LONGEST_WORD))));

	for (char *at = word; *at; at++)
		if (strchr(at == word ? ",;\"'=+-@" : ",;\"", *at))
			*at = '_';
	return ws_keep(word);
}

/* Cut off types, and what OpenMP, fork_join.h, Fortran and the optimizer add to a name. */
static const char *clean_function(const char *whole)
{
	static const char anonymous[] = "(anonymous namespace)::";
	char *copy __free(free) = ws_need(strdup(whole)), *to = copy;
	const char *name;
	int templates = 0;

	for (const char *at = whole; *at && templates >= 0 && (templates || !strchr(".[", *at));
	     at++) {
		if (!strncmp(at, anonymous, strlen(anonymous)))
			at += strlen(anonymous) - 1;
		else if (*at == '<' || *at == '>')
			templates += *at == '<' ? 1 : -1;
		else if (!templates && *at == '(')
			break;
		else if (!templates)
			*to++ = *at;
	}
	*to = '\0';
	*(strstr(copy, "_ws_") ?: to) = '\0';
	name = strrchr(copy, ' ') ? strrchr(copy, ' ') + 1 : copy;
	name = strstr(name, "_MOD_") ? strstr(name, "_MOD_") + strlen("_MOD_") : name;
	if (!*name || *name == '?' || *name == '$' ||
	    !strncmp(name, "operator", strlen("operator")))
		return NULL;
	return keep_word(name, strlen(name));
}

/* Whether @function is one of fork_join.h's own, or one that its macros make. */
static bool is_ours(const char *function, const char *path)
{
	static const char *const paths[] = { "wsbench/team.h:", "wsbench/fork_join.h:",
					     "wsbench/lambdas.hpp:", "wsbench/exceptions.hpp:" };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (strstr(path, paths[i]))
			return true;
	return strstr(function, "_ws_spawn") || strstr(function, "_ws_join") ||
	       !strncmp(function, "ws_range_ws_", strlen("ws_range_ws_"));
}

/* A template of ours has the function of the user's lambda among its arguments. */
static const char *user_within(const char *function)
{
	const char *name = clean_function(strchr(function, '<') ? strchr(function, '<') + 1 :
								  function);

	return name && strncmp(name, "ws_", 3) && strncmp(name, "ws::", 4) ? name : NULL;
}

/* addr2line gives the functions that are inlined at a site, from the innermost outwards. */
static void take_frame(struct ws_sites *sites, struct ws_site *site, const char *function,
		       const char *path, bool *settled)
{
	const char *file = basename(path), *line = strrchr(file, ':') ?: ":";

	if (!*settled && is_ours(function, path)) {
		site->function = user_within(function);
		site->place = NULL;
		return;
	}
	if (!*settled || !site->function)
		site->function = clean_function(function);
	if (*settled)
		return;
	*settled = true;
	if (*file != '?' && line[1] >= '1' && line[1] <= '9')
		site->place = keep_word(file, line - file + 1 + strspn(line + 1, "0123456789"));
	else
		sites->lacks_lines = true;
}

static void read_answers(struct ws_sites *sites, const struct ws_log_object *object, char *rest)
{
	struct ws_site *site = NULL;
	bool settled = false;

	while (rest) {
		const char *line = strsep(&rest, "\n");

		if (!strncmp(line, "0x", 2)) {
			const u64 address = strtoull(line, NULL, 16) + object->bias + 1;
			const u64 index = ws_id_map_get(&sites->by_address, address);

			site = index ? &sites->at[index - 1] : NULL;
			settled = false;
		} else if (site && rest) {
			take_frame(sites, site, line, strsep(&rest, "\n"), &settled);
		}
	}
}

static void name_sites(struct ws_sites *sites, const struct ws_log *log,
		       const struct ws_log_object *object)
{
	/* That of binutils does not see the functions that clang has inlined. */
	static const char *const programs[] = { "llvm-addr2line", "addr2line" };
	char *path __free(free) = ws_need(strndup(object->path, sizeof(object->path)));
	char *questions __free(free) = NULL, *answers __free(free) = NULL;
	const char *file = keep_word(basename(path), LONGEST_WORD);

	for (struct ws_site *site = sites->at; site < sites->at + sites->count; site++) {
		if (ws_log_object_at(log, site->address) != object)
			continue;
		ws_append(&questions, "", "%#llx\n", site->address - object->bias - 1);
		site->place = ws_phrase("%s+%#llx", file, site->address - object->bias);
	}
	if (!questions)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		struct ws_words command = { .quiet = true };

		ws_words_split(&command, ws_phrase("%s -a -f -i -C -e", programs[i]));
		ws_words_add(&command, "%s", path);
		if (!ws_words_run(&command, questions, &answers)) {
			read_answers(sites, object, answers);
			return;
		}
	}
	sites->lacks_lines = true;
}

void ws_sites_find(struct ws_sites *sites, const struct ws_recording *recording)
{
	const struct ws_log *log = recording->log;

	*sites = (struct ws_sites){};
	for (u64 i = 0; i < ws_recording_length(recording); i++) {
		const struct ws_log_event *event = ws_recording_event(recording, i);

		if (event->kind >= WS_NR_SITE_KINDS || !event->value ||
		    ws_id_map_get(&sites->by_address, event->value))
			continue;
		ws_grow(sites->at, sites->count);
		sites->at[sites->count++] = (struct ws_site){ event->value };
		ws_id_map_set(&sites->by_address, event->value, sites->count);
	}
	for (u32 i = 0; i < log->nr_objects && i < WS_LOG_OBJECTS; i++)
		name_sites(sites, log, &log->objects[i]);
}

struct ws_site *ws_site_at(const struct ws_sites *sites, u64 address)
{
	const u64 index = address ? ws_id_map_get(&sites->by_address, address) : 0;
	struct ws_site *site = index ? &sites->at[index - 1] : NULL;

	return site && (site->function || site->place) ? site : NULL;
}

void ws_sites_free(struct ws_sites *sites)
{
	free(sites->at);
	ws_id_map_free(&sites->by_address);
}
