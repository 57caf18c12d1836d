// SPDX-License-Identifier: GPL-2.0
/* Saving a picture of a result, by running gnuplot on its script. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/atomic_file.h"
#include "view/plot/plot.h"
#include "view/plot/render.h"

#define SVG "svg background '#ffffff' font 'sans-serif,13'"

static const struct ws_picture_type {
	const char *suffix;
	const char *terminal;
	bool rendered;
	bool raster;
} file_types[] = {
	{ ".svg", SVG, .rendered = true },
	{ ".png", "pngcairo font 'sans,10'", .rendered = true, .raster = true },
	{ ".gp", SVG, .rendered = false },
};

const struct ws_picture_type *ws_picture_type_of(const char *path)
{
	const char *suffix = strrchr(path, '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(file_types); i++)
		if (!strcasecmp(suffix, file_types[i].suffix))
			return &file_types[i];
	return NULL;
}

/* Give gnuplot descriptors instead of file names, because it might run a name as a command. */
static int render(FILE *script, FILE *picture)
{
	char *const argv[] = { "gnuplot", "--default-settings", NULL };
	posix_spawn_file_actions_t actions;
	int err, state;
	pid_t child;

	/* The script is UTF-8 with points in its numbers, whatever the user's locale. */
	setenv("LC_ALL", "C.UTF-8", 1);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
	err = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (err)
		return ws_complain(WS_EXIT_UNABLE,
				   "cannot run gnuplot: %s. Install it (gnuplot-nox on Debian)",
				   strerror(err));
	if (TEMP_FAILURE_RETRY(waitpid(child, &state, 0)) < 0 || state)
		return ws_complain(WS_EXIT_UNABLE, "gnuplot failed; -o X.gp saves its script");
	return WS_EXIT_OK;
}

static FILE *memory_file(void)
{
	return ws_need(fdopen(memfd_create("wsbench-plot", MFD_CLOEXEC), "w+"));
}

static int write_script(const struct ws_canvas *canvas, const struct ws_plot_request *request)
{
	return request->analysis ? ws_plot_analysis(canvas, request->analysis) :
				   ws_plot(canvas, request->kind);
}

/* The picture passes through memory, because gnuplot does not report a full disk. */
static int write_picture(const struct ws_canvas *canvas, const struct ws_plot_request *request)
{
	struct ws_canvas inner = { memory_file(), canvas->terminal, canvas->set, canvas->raster };
	int status = write_script(&inner, request);
	FILE *picture = memory_file();
	char block[BUFSIZ];
	size_t size;

	rewind(inner.out);
	status = status ?: render(inner.out, picture);
	rewind(picture);
	while (!status && (size = fread(block, 1, sizeof(block), picture)))
		fwrite(block, 1, size, canvas->out);
	fclose(picture);
	fclose(inner.out);
	return status;
}

int ws_save_picture(const struct ws_plot_request *request, const struct ws_result *result)
{
	const struct ws_picture_type *type = request->type;
	struct ws_variants set;
	struct ws_canvas canvas = { .terminal = type->terminal,
				    .set = result ? &set : NULL,
				    .raster = type->raster };
	struct ws_atomic_file output;
	int status;

	status = ws_atomic_file_open(&output, request->path, 0666);
	if (status)
		return status;
	if (result)
		ws_variants_init(&set, result);
	output.derived = true;
	canvas.out = output.out;
	status = type->rendered ? write_picture(&canvas, request) : write_script(&canvas, request);
	if (result)
		ws_variants_free(&set);
	if (!status)
		return ws_atomic_file_commit(&output);
	ws_atomic_file_discard(&output);
	return status;
}
