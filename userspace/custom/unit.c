// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles each translation unit for its target.
 *
 *                  the user's queue         our hot loops, or a built-in design
 *   real threads   inlined at link time     as the tool's are
 *   simulator      instrument.c             as the simulator's own are
 *   check          instrument.c             instrument.c
 */
#include <dlfcn.h>

#include "custom/listing.h"

/* Older Clang leaves copies to the C library, and a plugin's blocks are numbered apart. */
static const char *const other_names[][2] = {
	{ "memcpy", "__tsan_memcpy" },
	{ "memmove", "__tsan_memmove" },
	{ "memset", "__tsan_memset" },
	{ "__sanitizer_cov_trace_pc", "plugin_block" },
};

static void add_common_flags(const struct ws_build *build, struct ws_words *line)
{
	ws_words_split(line, "-gdwarf-4 -fPIC -fno-semantic-interposition");
	ws_words_split(line, "-ffunction-sections -fdata-sections");
	if (build->request->target == WS_FOR_THREADS) {
		ws_words_add(line, "-flto");
		return;
	}
	/* These are the flags of userspace/sim/rules.mk. */
	ws_words_split(line, "-fno-lto -fcf-protection=none -fno-stack-protector");
	ws_words_split(line, "-fno-sanitize=all -fsanitize=thread");
	ws_words_split(line, build->compiler->clang ? "-fsanitize-coverage=trace-pc,no-prune" :
						      "-fsanitize-coverage=trace-pc -Wno-tsan");
}

static int write_object(struct ws_build *build, struct ws_words *line, const char *input,
			const char *name)
{
	ws_words_add(&build->linking, "%s/%s.o", build->folder, name);
	ws_words_add(line, "-o%s/%s.o", build->folder, name);
	ws_words_split(line, "-c -");
	return ws_words_run(line, input, NULL);
}

/* A command line for a later stage, which must choose the same CPU. */
static struct ws_words next_stage(const struct ws_build *build, const char *options)
{
	struct ws_words line = ws_compiler_command(build->compiler, options);

	ws_source_add_flags(build->request->source, WS_MACHINE_FLAGS, &line);
	return line;
}

/*
 * Clang calls the hook for an atomic load, but leaves the load there too, with its result unused.
 * So its intermediate code is asked for, and each such load is replaced by a harmless sum.
 */
static int drop_unused_loads(const struct ws_build *build, struct ws_words *line, const char *input,
			     char **assembly)
{
	static const char load[] = " = load atomic ", sum[] = " = add i8 0, 0;";
	char *code __free(free) = NULL;
	int status;

	ws_words_add(line, "-emit-llvm");
	status = ws_words_run(line, input, &code);
	if (status)
		return status;
	for (char *at = code; (at = strstr(at, load));)
		memcpy(at, sum, strlen(sum));
	*line = next_stage(build, "-w -O2 -Xclang -disable-llvm-passes -fPIC -fno-verbose-asm");
	ws_words_split(line, "-ffunction-sections -fdata-sections -x ir -S -o- -");
	return ws_words_run(line, code, assembly);
}

/* Compile @input with @line, by way of assembly that is examined and rewritten. */
static int write_observed_object(struct ws_build *build, struct ws_words *line, const char *input,
				 const char *name)
{
	const bool clang = build->compiler->clang;
	char *assembly __free(free) = NULL, *rewritten __free(free) = NULL;
	int status;

	if (!ws_isa) {
		ws_words_free(line);
		return ws_complain(WS_EXIT_UNABLE, "only code for x86-64 or arm64 can be examined");
	}
	ws_words_split(line, ws_isa->flags);
	ws_words_split(line, clang ? "-fstandalone-debug" : ws_isa->gcc_flags);
	ws_words_split(line, "-fomit-frame-pointer -fno-jump-tables -fno-verbose-asm");
	if (build->request->target == WS_FOR_CHECK && build->request->source)
		ws_words_add(line, clang ? "-fsanitize=array-bounds" : "-fsanitize=bounds-strict");
	ws_words_split(line, "-S -o- -");
	status = clang ? drop_unused_loads(build, line, input, &assembly) :
			 ws_words_run(line, input, &assembly);
	status = status ?: ws_instrument(build, assembly, &rewritten);
	if (status)
		return status;
	*line = next_stage(build, "-w -x assembler");
	return write_object(build, line, rewritten, name);
}

/* A function of the user's may be called like one of the tool's, so it gets another symbol. */
static void rename_namesakes(char **text, const char *source)
{
	for (const char *at = source; (at = strstr(at, "ws_")); at++) {
		char *symbol __free(free) = ws_need(strndup(at, ws_identifier_length(at)));

		if (dlsym(RTLD_DEFAULT, symbol) && !ws_mentions(*text, symbol))
			ws_append(text, "", "#pragma redefine_extname %s users_%s\n", symbol,
				  symbol);
	}
}

/* Our entry points are preprocessed apart from the queue, so that its macros cannot touch them. */
static int preprocess_entry_points(const struct ws_queue_source *source, bool inlined,
				   char **expanded)
{
	char *text __free(free) = ws_sprintf("%s%s", ws_carried_text("kmod/custom/calls.h"),
					     ws_carried_text("kmod/custom/entry.h"));
	struct ws_words line = ws_compiler_command(source->compiler, source->standard);

	if (!inlined)
		ws_words_add(&line, "-DWS_NOT_INLINED");
	ws_words_split(&line, source->cxx ? "-E -P -x c++ -" : "-E -P -x c -");
	ws_words_add(&line, "-DWS_HAS_DESTROY=%d", source->has_destroy);
	ws_words_add(&line, "-DWS_HAS_BATCH=%d", source->has_batch);
	return ws_words_run(&line, text, expanded);
}

/*
 * Set *@text to the whole of the user's unit, and start @line for it. Only a check needs the fences
 * that source.c has put around __sync builtins.
 */
static int prepare_users_unit(const struct ws_compile_request *request, bool inlined,
			      struct ws_words *line, char **text)
{
	const struct ws_queue_source *source = request->source;
	char *entry_points __free(free) = NULL;
	const int status = preprocess_entry_points(source, inlined, &entry_points);

	if (status)
		return status;
	*text = ws_sprintf("# 1 \"wsbench\"\n"
			   "typedef struct { unsigned long long word[%u]; } wsq_task;\n"
			   "__attribute__((__always_inline__, __artificial__, __unused__))\n"
			   "static __inline__ void wsbench_full_fence(void) { %s }\n",
			   request->words,
			   request->target == WS_FOR_CHECK ? "__sync_synchronize();" : "");
	rename_namesakes(text, source->text);
	ws_append(text, "", "%s\n# 1 \"wsbench's calls of the queue\"\n%s", source->text,
		  entry_points);

	*line = ws_source_command(source);
	if (!source->cxx) {
		ws_words_split(line, "-Werror=int-conversion -Werror=incompatible-pointer-types");
		ws_words_add(line, "-Werror=implicit-function-declaration");
	}
	/* The struct is zeroed before its constructor runs, and a queue may count on that. */
	if (!source->compiler->clang)
		ws_words_split(line, source->cxx ? "-Wno-attributes -flifetime-dse=1" :
						   "-Wno-attributes");
	ws_words_split(line, source->cxx ? "-x c++-cpp-output" : "-x cpp-output");
	return WS_EXIT_OK;
}

bool ws_compiles_with(const struct ws_queue_source *source, u32 words)
{
	const struct ws_compile_request request = { .source = source, .words = words };
	struct ws_words line;
	char *text __free(free) = NULL;

	if (!source->compiler->version || prepare_users_unit(&request, true, &line, &text))
		return false;
	line.quiet = true;
	ws_words_split(&line, "-fsyntax-only -");
	return !ws_words_run(&line, text, NULL);
}

int ws_build_users_unit(struct ws_build *build)
{
	struct ws_span names = ws_span_of(ws_heap_functions), name;
	struct ws_words line = {};
	char *text __free(free) = NULL;
	const int status = prepare_users_unit(build->request, !build->not_inlined, &line, &text);

	if (status)
		return status;
	add_common_flags(build, &line);
	if (build->request->target != WS_FOR_THREADS)
		return write_observed_object(build, &line, text, "queue");
	while (ws_span_next(&names, ' ', &name))
		ws_words_add(&build->linking, "-Wl,--wrap=%.*s", (int)name.length, name.at);
	ws_words_split(&build->linking, "-flto -O2");
	if (!build->compiler->clang)
		ws_words_add(&build->linking, "-flto-partition=one");
	ws_source_add_flags(build->request->source, "-fsanitize", &build->linking);
	if (build->not_inlined)
		ws_words_add(&line, "-w");
	return write_object(build, &line, text, "queue");
}

/* If the simulator has its own version of @symbol, add a line that renames it. */
static void redirect(char **renames, const char *symbol)
{
	const char *wanted = symbol;
	char *name __free(free) = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(other_names); i++) {
		if (!strcmp(symbol, other_names[i][0]))
			wanted = other_names[i][1];
	}
	name = ws_sprintf("ws_sim_%s", wanted);
	if (dlsym(RTLD_DEFAULT, name))
		ws_append(renames, "", "%s %s\n", symbol, name);
}

static int redirect_to_simulator(const struct ws_build *build)
{
	char *symbols __free(free) = NULL, *renames __free(free) = NULL;
	struct ws_words line = {};
	int status;

	ws_words_add_tool(&line, build->compiler, "nm");
	ws_words_split(&line, "-u -P");
	ws_words_add(&line, "%s/ours.o", build->folder);
	status = ws_words_run(&line, "", &symbols);
	if (status)
		return status;
	for (char *rest = symbols, *symbol; (symbol = strsep(&rest, "\n"));)
		redirect(&renames, strsep(&symbol, " "));

	ws_words_add_tool(&line, build->compiler, "objcopy");
	ws_words_add(&line, "--redefine-syms=/dev/stdin");
	ws_words_add(&line, "%s/ours.o", build->folder);
	return ws_words_run(&line, renames ?: "", NULL);
}

int ws_build_our_unit(struct ws_build *build)
{
	static const char *const ports[] = {
		[WS_FOR_THREADS] = "userspace/port",
		[WS_FOR_SIMULATOR] = "userspace/sim/port",
		[WS_FOR_CHECK] = "userspace/check/subjects",
	};
	const struct ws_compile_request *request = build->request;
	const char *const folders[] = { ports[request->target], "include", "kmod", "userspace" };
	struct ws_words line = ws_compiler_command(build->compiler, "-x c -std=gnu11 -O2 -w");

	ws_words_split(&line, "-fno-strict-aliasing -D_GNU_SOURCE");
	add_common_flags(build, &line);
	/* The text names our headers in angle brackets, so the current folder is never searched. */
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		ws_words_add(&line, "-I%s/%s", build->folder, folders[i]);

	if (request->target == WS_FOR_THREADS) {
		/* GCC inlines only if the two units agree on these too. */
		ws_source_add_flags(request->source, WS_MACHINE_FLAGS, &line);
		ws_source_add_flags(request->source, "-fwrapv", &line);
		ws_source_add_flags(request->source, "-fno-strict-overflow", &line);
		if (request->source->cxx)
			ws_words_add(&line, "-fexceptions");
		return write_object(build, &line, request->text, "ours");
	}
	ws_words_split(&line, "-U_FORTIFY_SOURCE -U__SANITIZE_THREAD__ -DWS_INSTRUMENTED");
	if (request->target == WS_FOR_CHECK)
		return write_observed_object(build, &line, request->text, "ours");
	ws_words_add(&line, "-g0");
	return write_object(build, &line, request->text, "ours") ?: redirect_to_simulator(build);
}
