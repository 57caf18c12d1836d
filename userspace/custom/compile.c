// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles a shared object in a folder of its own, and keeps it in the user's cache under the hash
 * of everything that went into it.
 */
#include "custom/compile.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "custom/folder.h"
#include "custom/members.h"
#include "custom/sources.h"
#include "util/interrupt.h"
#include "util/spawn.h"
#include "util/words.h"
#include "workloads/table.h"

#define MOST_WORDS 64

/* A command line, whose words it owns. */
struct command {
	char *words[MOST_WORDS + 1];
	int count;
};

struct job {
	const struct ws_compile_request *request;
	char *version; /* the compiler's */
	char *user;    /* the user's file, as it is compiled */
	char *text;    /* the file that includes everything */
	char *folder;
	u64 hash;
};

/*
 * For each target: the folder of its port.h, and the prefix that the tool gives to the functions
 * that such code calls.
 */
static const struct {
	const char *port;
	const char *prefix;
} targets[] = {
	[WS_FOR_THREADS] = { "userspace/port", NULL },
	[WS_FOR_SIMULATOR] = { "userspace/sim/port", "ws_sim_" },
	[WS_FOR_CHECK] = { "userspace/check/subjects", "ws_check_" },
};

/* Older Clang leaves copies to the C library, and a plugin's blocks are numbered apart. */
static const char *const other_names[][2] = {
	{ "memcpy", "__tsan_memcpy" },
	{ "memmove", "__tsan_memmove" },
	{ "memset", "__tsan_memset" },
	{ "__sanitizer_cov_trace_pc", "plugin_block" },
};

static __printf(2, 3) void add(struct command *command, const char *format, ...)
{
	va_list args;

	if (command->count == MOST_WORDS)
		exit(ws_complain(WS_EXIT_USAGE, "CC has too many words"));
	va_start(args, format);
	command->words[command->count++] = ws_vsprintf(format, args);
	va_end(args);
}

static void add_words(struct command *command, const char *words)
{
	struct ws_span rest = ws_span_of(words), word;

	while (ws_span_next(&rest, ' ', &word)) {
		if (word.length)
			add(command, "%.*s", (int)word.length, word.at);
	}
}

/* Run @command and empty it. */
static int run(struct command *command, const char *input, char **output)
{
	const int status = ws_spawn((const char *const *)command->words, ws_span_of(input), output);

	while (command->count)
		free(command->words[--command->count]);
	*command = (struct command){};
	return status;
}

/* CC may hold options too, as in make. */
static void add_compiler(struct command *command)
{
	add_words(command, getenv("CC") ?: "");
	if (!command->count)
		add(command, "cc");
}

/* The user's file may include others that lie beside it. */
static void add_language(struct command *command, const struct ws_custom_queue *queue)
{
	char *path = ws_need(strdup(queue ? queue->path : "/"));

	add_compiler(command);
	add_words(command, "-std=gnu11 -O2 -D_GNU_SOURCE");
	if (queue)
		add(command, "-idirafter%s", dirname(path));
	free(path);
}

static void hash_in(struct job *job, const char *text)
{
	do
		job->hash = ws_mix(job->hash + (u8)*text);
	while (*text++);
}

/* The #line makes messages and debug information name the user's own file. */
static char *label_source(const struct ws_custom_queue *queue)
{
	char *text = ws_sprintf("#line 1 \"");

	for (const char *at = queue->path; *at; at++)
		ws_append(&text, "", "\\%03o", (u8)*at);
	ws_append(&text, "", "\"\n%s\n", queue->text);
	return text;
}

/* Preprocessing shows the members of struct wsq, and any change in a file that is included. */
static int describe_queue(struct job *job)
{
	const struct ws_custom_queue *queue = job->request->queue;
	struct command command = {};
	char *expanded, *members;
	int status;

	job->user = label_source(queue);
	add_language(&command, queue);
	add_words(&command, "-E -P -w -x c -");
	status = run(&command, job->user, &expanded);
	if (status)
		return status;
	members = ws_list_members(expanded);
	ws_append(&job->text, "",
		  "#define WS_CUSTOM_FILE \"wsq_source.h\"\n#define WS_CUSTOM_MEMBERS(row) %s\n",
		  members);
	hash_in(job, job->user);
	hash_in(job, expanded);
	free(members);
	free(expanded);
	return WS_EXIT_OK;
}

static int describe(struct job *job)
{
	struct command command = {};
	int status;

	add_compiler(&command);
	add(&command, "--version");
	if (run(&command, "", &job->version))
		return ws_complain(WS_EXIT_UNABLE,
				   "this needs a C compiler: install gcc, or set CC to one");
	status = job->request->queue ? describe_queue(job) : WS_EXIT_OK;
	ws_append(&job->text, "", "%s", job->request->text);

	hash_in(job, getenv("CC") ?: "");
	hash_in(job, job->version);
	hash_in(job, targets[job->request->target].port);
	hash_in(job, job->text);
	for (const struct ws_source *source = ws_sources; source->path; source++)
		hash_in(job, source->text);
	return status;
}

static int unpack(const struct job *job)
{
	int status = ws_folder_write(job->folder, "plugin.c", job->text);

	if (!status && job->user)
		status = ws_folder_write(job->folder, "wsq_source.h", job->user);
	for (const struct ws_source *source = ws_sources; !status && source->path; source++)
		status = ws_folder_write(job->folder, source->path, source->text);
	return status;
}

/* The instrumentation is that of userspace/sim/rules.mk. */
static int compile(const struct job *job)
{
	const enum ws_target target = job->request->target;
	const char *const folders[] = { targets[target].port, "include", "kmod", "userspace" };
	struct command command = {};

	add_language(&command, job->request->queue);
	add_words(&command, "-c -gdwarf-4 -fPIC -fno-semantic-interposition -fno-strict-aliasing");
	add_words(&command, "-ffunction-sections -fdata-sections -Werror=int-conversion");
	add_words(&command,
		  "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types");
	if (target != WS_FOR_THREADS) {
		add_words(&command,
			  "-fno-lto -fcf-protection=none -fno-stack-protector -U_FORTIFY_SOURCE");
		add_words(&command, "-fsanitize=thread -U__SANITIZE_THREAD__ -DWS_INSTRUMENTED");
		add_words(&command, strstr(job->version, "clang") ?
					    "-fsanitize-coverage=trace-pc,no-prune" :
					    "-fsanitize-coverage=trace-pc -Wno-tsan");
	}
	/* As system headers, ours may quietly redefine a macro that the user's file has too. */
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		add(&command, "-isystem%s/%s", job->folder, folders[i]);
	add(&command, "-iquote%s", job->folder);
	add(&command, "-o%s/plugin.o", job->folder);
	add(&command, "%s/plugin.c", job->folder);
	return run(&command, "", NULL);
}

/* If the tool has its own version of @symbol for this target, add a line that renames it. */
static void redirect(char **renames, const char *prefix, const char *symbol)
{
	const char *wanted = symbol;
	char *name;

	for (size_t i = 0; i < ARRAY_SIZE(other_names); i++) {
		if (!strcmp(symbol, other_names[i][0]))
			wanted = other_names[i][1];
	}
	name = ws_sprintf("%s%s", prefix, wanted);
	if (dlsym(RTLD_DEFAULT, name))
		ws_append(renames, "", "%s %s\n", symbol, name);
	free(name);
}

static int redirect_calls(const struct job *job)
{
	const char *prefix = targets[job->request->target].prefix;
	struct command command = {};
	char *symbols, *renames = NULL;
	int status;

	if (!prefix)
		return WS_EXIT_OK;
	add_words(&command, "nm -u -P");
	add(&command, "%s/plugin.o", job->folder);
	status = run(&command, "", &symbols);
	if (status)
		return status;
	for (char *rest = symbols, *line; (line = strsep(&rest, "\n"));)
		redirect(&renames, prefix, strsep(&line, " "));

	add_words(&command, "objcopy --redefine-syms=/dev/stdin");
	add(&command, "%s/plugin.o", job->folder);
	status = run(&command, renames ?: "", NULL);
	free(renames);
	free(symbols);
	return status;
}

/* The linker drops whatever ws_plugin does not lead to. */
static int link_to(const struct job *job, const char *path)
{
	char *linked = ws_sprintf("%s/plugin.so", job->folder);
	struct command command = {};
	int status;

	add_compiler(&command);
	add_words(&command, "-shared -Wl,--gc-sections,--version-script=/dev/stdin");
	add(&command, "-o%s", linked);
	add(&command, "%s/plugin.o", job->folder);
	status = run(&command, "{ global: ws_plugin; local: *; };\n", NULL);
	if (!status && rename(linked, path))
		status = ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	free(linked);
	return status;
}

static int build(struct job *job, const char *path)
{
	sigset_t mask;
	int status;

	/* Ctrl-C waits a moment, so that it leaves no folder behind. */
	ws_block_interrupts(&mask);
	status = ws_folder_make(&job->folder);
	if (!status) {
		status = unpack(job) ?: compile(job) ?: redirect_calls(job) ?: link_to(job, path);
		ws_folder_remove(job->folder);
	}
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return status;
}

static int load(const char *path, const char *what, const void **plugin)
{
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	const char *why;

	*plugin = library ? dlsym(library, "ws_plugin") : NULL;
	if (*plugin)
		return WS_EXIT_OK;
	why = dlerror();
	unlink(path);
	if (strstr(why, "undefined symbol: __") && strstr(strrchr(why, ':'), "_atomic"))
		return ws_complain(WS_EXIT_USAGE, "%s: an atomic may have at most 8 bytes; %s",
				   what, "copy a wsq_task by assignment");
	if (strstr(why, "undefined symbol"))
		return ws_complain(WS_EXIT_USAGE, "%s: %s", what, strstr(why, "undefined symbol"));
	return ws_complain(WS_EXIT_UNABLE, "%s; XDG_CACHE_HOME chooses another folder", why);
}

int ws_compile(const struct ws_compile_request *request, const void **plugin)
{
	const char *what = request->queue ? request->queue->path : "the design";
	struct job job = { .request = request };
	const char *cache;
	char *path = NULL;
	int status;

	status = describe(&job) ?: ws_folder_cache(&cache);
	if (!status) {
		path = ws_sprintf("%s/%016llx.so", cache, job.hash);
		status = access(path, F_OK) ? build(&job, path) : WS_EXIT_OK;
	}
	if (status == WS_EXIT_FAILED)
		status = ws_complain(WS_EXIT_USAGE, "%s does not compile", what);
	status = status ?: load(path, what, plugin);
	free(path);
	free(job.version);
	free(job.user);
	free(job.text);
	return status;
}

int ws_compile_queue(u64 design, u32 workload, enum ws_target target,
		     const struct ws_design **compiled)
{
	static const void *builds[WS_MAX_CUSTOM][WS_NR_WORKLOADS][WS_FOR_CHECK];
	const void **build = &builds[design - WS_NR_DESIGNS][workload][target];
	const struct ws_custom_queue *queue = ws_custom_queue(design);
	int status = WS_EXIT_OK;
	char *text;

	if (!queue->path)
		return ws_complain(WS_EXIT_USAGE,
				   "deque=%s is in the module only: add --queue FILE", queue->name);
	if (!*build) {
		text = ws_sprintf("#define WS_TASK_WORDS %u\n#define WS_CUSTOM_BUILD ws_plugin\n"
				  "#include \"custom/build.h\"\n#include \"workloads/%s.c\"\n",
				  ws_workloads[workload]->words, ws_workloads[workload]->name);
		status = ws_compile(&(struct ws_compile_request){ target, text, queue }, build);
		free(text);
	}
	if (!status)
		*compiled = &((const struct ws_custom_build *)*build)->design;
	return status;
}
