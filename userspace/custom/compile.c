// SPDX-License-Identifier: GPL-2.0
/*
 * Builds a shared object in a folder of its own, and keeps it in the user's cache under the hash of
 * everything that went into it.
 */
#include "custom/compile.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include "base/random.h"
#include "custom/calls.h"
#include "util/process.h"
#include "workloads/table.h"

/* A user's queue in one workload's loops. The loops cannot know the layout of its struct. */
struct loaded {
	struct ws_image image;
	struct ws_custom_build build;
	struct ws_field field;
};

/* Hash the text, and free it. */
static void hash_in(u64 *hash, char *text)
{
	const char *at = text;

	do
		*hash = ws_mix(*hash + (u8)*at);
	while (*at++);
	free(text);
}

/*
 * The preprocessed text has every file that the queue includes. The tool's own file stands for the
 * source that it carries and the way that it compiles. Debug information names the current folder.
 */
static u64 hash_request(const struct ws_build *build)
{
	const struct ws_compile_request *request = build->request;
	const struct ws_queue_source *source = request->source;
	struct stat tool = {};
	u64 hash = 0;

	stat("/proc/self/exe", &tool);
	hash_in(&hash, ws_sprintf("%lld %lld.%ld %d %u %s %s %s", (s64)tool.st_size,
				  (s64)tool.st_mtim.tv_sec, tool.st_mtim.tv_nsec, request->target,
				  request->words, build->compiler->name, build->compiler->version,
				  request->text ?: ""));
	if (!source)
		return hash;
	hash_in(&hash, get_current_dir_name() ?: ws_sprintf("."));
	hash_in(&hash, ws_sprintf("%s %d %s", source->hash, source->cxx, source->text));
	for (int i = 0; i < source->linking.count; i++)
		hash_in(&hash, ws_sprintf("%s", source->linking.words[i]));
	return hash;
}

/* The linker drops whatever the exported symbols do not lead to. */
static int link_to(struct ws_build *build, const char *path)
{
	const struct ws_queue_source *source = build->request->source;
	char *linked __free(free) = ws_sprintf("%s/plugin.so", build->folder);
	struct ws_words *line = &build->linking;
	int status;

	ws_words_split(line,
		       "-shared -w -fPIC -pthread -Wl,--gc-sections,-z,relro,-z,now -Xlinker");
	ws_words_add(line, "--version-script=%s/exports", build->folder);
	ws_words_add(line, "-o%s", linked);
	ws_words_extend(line, source ? source->linking.words : NULL);
	ws_words_split(line,
		       source && source->cxx ? "-Wl,--as-needed -lstdc++" : "-Wl,--as-needed");
	ws_words_split(line, "-latomic -lm");
	status = ws_words_run(line, "", NULL);
	if (!status && rename(linked, path))
		status = ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	return status;
}

static int build_units(struct ws_build *build)
{
	int status = WS_EXIT_OK;

	build->linking = ws_compiler_command(build->compiler, "");
	if (build->request->source)
		status = ws_build_users_unit(build);
	if (!status && build->request->text)
		status = ws_build_our_unit(build);
	return status;
}

static int build_to(struct ws_build *build, const char *cache, const char *path)
{
	const bool may_retry = build->request->target == WS_FOR_THREADS;
	sigset_t mask;
	int status;

	/* Ctrl-C waits a moment, so that it leaves no folder behind. */
	ws_block_interrupts(&mask);
	status = ws_folder_make(cache, &build->folder) ?: build_units(build);

	/* Some options of the user's, such as -O0, forbid inlining. Only the link can tell. */
	build->linking.quiet = may_retry;
	if (!status) {
		status = link_to(build, path);
		build->not_inlined = may_retry && status == WS_EXIT_FAILED;
	}
	if (build->not_inlined)
		status = build_units(build) ?: link_to(build, path);

	ws_words_free(&build->linking);
	ws_folder_remove(build->folder);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return status;
}

int ws_compile(const struct ws_compile_request *request, struct ws_image *image)
{
	const struct ws_queue_source *source = request->source;
	struct ws_build build = { request, source ? source->compiler : ws_compiler(false) };
	const char *what = source ? source->path : "the design", *cache;
	char *path;
	int status;

	if (!build.compiler->version)
		return ws_complain(WS_EXIT_UNABLE,
				   "this needs a C compiler, and %s cannot be run: %s",
				   build.compiler->name, "install gcc, or set CC to one");
	status = ws_folder_cache(&cache);
	if (status)
		return status;
	path = ws_sprintf("%s/%016llx.so", cache, hash_request(&build));

	/* A library that the flags name may have changed, and only the linker can find it. */
	if ((source && source->linking.count) || access(path, F_OK))
		status = build_to(&build, cache, path);
	if (status == WS_EXIT_FAILED)
		status = ws_complain(WS_EXIT_USAGE, "%s does not compile", what);
	else if (status == WS_EXIT_USAGE)
		ws_note("%s can run only on real threads, with wsbench run --backend user", what);
	if (status) {
		free(path);
		return status;
	}
	status = ws_image_load(image, path, what);
	if (!status && request->target != WS_FOR_THREADS)
		image->types = ws_types_read(path);
	return status;
}

static int load(struct loaded *loaded, const struct ws_queue_source *source,
		const struct ws_workload *workload, enum ws_target target)
{
	const struct wsbench_shape *shape;
	char *text __free(free) =
		ws_sprintf("#define WS_TASK_WORDS %u\n#define WS_HAS_BATCH %d\n"
			   "#define WS_CUSTOM_BUILD wsbench_build\n"
			   "#include <custom/build.h>\n#include <workloads/%s.c>\n",
			   workload->words, source->has_batch, workload->name);
	const struct ws_compile_request request = { target, text, source, workload->words };
	const int status = ws_compile(&request, &loaded->image);

	if (status)
		return status;

	shape = dlsym(loaded->image.library, "wsbench_shape");
	if (!shape->inlined)
		ws_note("%s: its options keep it from being inlined as the built-in designs are",
			source->path);
	loaded->build = *(struct ws_custom_build *)dlsym(loaded->image.library, "wsbench_build");
	loaded->field = (struct ws_field)WS_CUSTOM_FIELD(shape->size, shape->alignment);
	loaded->build.design.fields = &loaded->field;
	if (target == WS_FOR_SIMULATOR) {
		loaded->build.members = ws_types_list(loaded->image.types, WS_IN_QUEUE);
		loaded->image.variables = ws_types_list(loaded->image.types, WS_IN_FILE);
	}
	return WS_EXIT_OK;
}

int ws_compile_queue(u64 design, u32 workload, enum ws_target target,
		     const struct ws_design **compiled)
{
	static struct loaded builds[WS_MAX_CUSTOM][WS_NR_WORKLOADS][WS_FOR_CHECK];
	struct loaded *loaded = &builds[design - WS_DESIGN_custom][workload][target];
	const struct ws_custom_queue *queue = ws_custom_queue(design);
	int status = WS_EXIT_OK;

	if (!queue->source.path)
		return ws_complain(WS_EXIT_USAGE,
				   "deque=%s is in the module only: add --queue FILE", queue->name);
	if (!loaded->image.library)
		status = load(loaded, &queue->source, ws_workloads[workload], target);
	if (!status) {
		ws_image = &loaded->image;
		*compiled = &loaded->build.design;
	}
	return status;
}
