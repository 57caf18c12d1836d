// SPDX-License-Identifier: GPL-2.0
/*
 * perf looks for modules only under /lib/modules, so one that was loaded from a
 * work tree loses its names with rmmod. But perf.data holds the module's build
 * id, and perf report looks that up in its cache first.
 */
#include <elf.h>

#include "backend/module.h"
#include "experiment/perf/watch.h"
#include "util/file.h"
#include "util/process.h"

#define BUILD_ID_NOTE WS_SYSFS "/notes/.note.gnu.build-id"

/*
 * How much of the file to search for the build id. Notes come before the debugging sections,
 * so this is ample.
 */
#define SEARCHED_BYTES (16 << 20)

/*
 * Whether @path has the loaded module's build id. sysfs shows the note byte for byte as it
 * is in the file. Reading the file also protects it from perf's outputs.
 */
static bool is_loaded_module(const char *path)
{
	size_t note_size = 0, size;
	char *note __free(free) = ws_read_file(BUILD_ID_NOTE, &note_size);
	char *start __free(free) = NULL;
	struct ws_error error;

	return note_size && !ws_input_read(&start, &size, path, SEARCHED_BYTES, &error) &&
	       memmem(start, size, note, note_size);
}

int ws_find_module_file(const char **path, const char *wanted)
{
	const char *built = ws_module_find_built();

	*path = wanted ?: "wsbench.ko";
	if (is_loaded_module(*path))
		return WS_EXIT_OK;
	*path = built && is_loaded_module(built) ? built : NULL;
	return wanted ? ws_complain(WS_EXIT_USAGE, "--module %s: %s", wanted,
				    "not an uncompressed file with the loaded module's build id") :
			WS_EXIT_OK;
}

/* Run "perf @command @argument" within its patience, as ws_spawn() does. */
static int ask(const struct ws_perf *perf, const char *command, const char *argument, char **answer)
{
	struct ws_words line = {};

	ws_words_split(&line,
		       ws_phrase("timeout %llu", DIV_ROUND_UP(perf->patience_ns, NSEC_PER_SEC)));
	ws_words_add(&line, "%s", perf->program);
	ws_words_split(&line, command);
	ws_words_add(&line, "%s", argument);
	return ws_words_run(&line, "", answer);
}

/* The cache's folder, which perf's configuration may have moved, as a new string. */
static char *find_cache(const struct ws_perf *perf)
{
	char *answer __free(free) = NULL, *folder;

	ask(perf, "config", "buildid.dir", &answer);
	if (!answer || sscanf(answer, "buildid.dir=%m[^\n]", &folder) != 1)
		folder = ws_sprintf("%s/.debug", getenv("HOME") ?: ".");
	return folder;
}

/*
 * For a module that it found no file for, perf opens "kallsyms" in the cache's
 * entry instead of "elf", and reads it as ELF all the same.
 */
static void link_as_kallsyms(const struct ws_perf *perf)
{
	const size_t first = sizeof(Elf64_Nhdr) + sizeof(ELF_NOTE_GNU);
	size_t length = 0;
	char *note __free(free) = ws_read_file(BUILD_ID_NOTE, &length);
	char *path __free(free) = find_cache(perf);

	ws_append(&path, "/", ".build-id/");
	for (size_t i = first; i < length; i++)
		ws_append(&path, "", "%02x%s", (u8)note[i], i == first ? "/" : "");
	ws_append(&path, "/", "kallsyms");
	if (symlink("elf", path) && errno != EEXIST)
		ws_note("%s: %m; perf may need the module under /lib/modules for its symbols",
			path);
}

int ws_keep_symbols(const struct ws_perf *perf, const char *path)
{
	if (ask(perf, "buildid-cache --update", path, NULL))
		return ws_complain(WS_EXIT_UNABLE, "perf could not keep the symbols of %s", path);
	link_as_kallsyms(perf);
	return WS_EXIT_OK;
}
