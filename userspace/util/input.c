// SPDX-License-Identifier: GPL-2.0
/* Opening a command's inputs, and knowing them again by device and inode. */
#include "util/file.h"

static struct stat *inputs;
static size_t nr_inputs;
static size_t nr_replaceable; /* these come first */

/* Only a regular file can be damaged. A terminal or a socket is often both input and output. */
static bool same_file(const struct stat *a, const struct stat *b)
{
	return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void remember(const struct stat *file)
{
	ws_grow(inputs, nr_inputs);
	inputs[nr_inputs++] = *file;
}

const char *ws_input_name(const char *path)
{
	return strcmp(path, "-") != 0 ? path : "standard input";
}

int ws_input_open(FILE **file, const char *path, struct ws_error *error)
{
	struct stat input, output;
	int err;

	*file = strcmp(path, "-") != 0 ? fopen(path, "re") : stdin;
	if (!*file)
		return ws_fail(error, -errno, "%s: %s", path, strerror(errno));

	if (fstat(fileno(*file), &input)) {
		err = ws_fail(error, -errno, "%s: %s", ws_input_name(path), strerror(errno));
	} else if (!fstat(STDOUT_FILENO, &output) && same_file(&input, &output)) {
		err = ws_fail(error, -EINVAL,
			      "%s: is both an input and standard output; redirect to another file",
			      ws_input_name(path));
	} else {
		remember(&input);
		return 0;
	}
	ws_input_close(*file);
	*file = NULL;
	return err;
}

void ws_input_close(FILE *file)
{
	if (file != stdin)
		fclose(file);
}

int ws_input_read(char **text, size_t *size, const char *path, size_t most, struct ws_error *error)
{
	FILE *file;
	int err = ws_input_open(&file, path, error);

	if (err)
		return err;
	*text = ws_need(calloc(most + 2, 1));
	*size = fread(*text, 1, most + 1, file);
	if (ferror(file))
		err = ws_fail(error, -EIO, "%s: %s", ws_input_name(path), strerror(errno));
	ws_input_close(file);
	return err;
}

void ws_input_protect(const char *path)
{
	struct stat file;

	if (!stat(path, &file))
		remember(&file);
}

void ws_input_allow_replacing(void)
{
	nr_replaceable = nr_inputs;
}

bool ws_input_is_protected(const struct stat *file, bool replacing)
{
	for (size_t i = replacing ? nr_replaceable : 0; i < nr_inputs; i++)
		if (same_file(&inputs[i], file))
			return true;
	return false;
}
