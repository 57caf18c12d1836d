// SPDX-License-Identifier: GPL-2.0
/* Writing beside a file, then renaming over it. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/draft.h"

static FILE *open_scratch(struct ws_draft *draft, mode_t mode)
{
	int fd;

	draft->scratch = ws_sprintf("%s.%d.draft", draft->path, getpid());
	fd = open(draft->scratch, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	return fd < 0 ? NULL : ws_need(fdopen(fd, "w"));
}

static void release(struct ws_draft *draft)
{
	free(draft->scratch);
	free(draft->path);
}

int ws_draft_open(struct ws_draft *draft, const char *path, mode_t mode)
{
	struct stat old;
	int status;

	*draft = (struct ws_draft){ .out = stdout };
	if (!strcmp(path, "-"))
		return 0;

	/* A link stays a link. */
	draft->path = realpath(path, NULL) ?: ws_need(strdup(path));
	if (*path && stat(path, &old))
		draft->out = open_scratch(draft, mode);
	else if (*path && S_ISREG(old.st_mode) && !access(path, W_OK))
		draft->out = open_scratch(draft, mode & old.st_mode);
	else
		draft->out = fopen(path, "we");
	if (draft->out)
		return 0;
	status = ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", path);
	release(draft);
	return status;
}

int ws_draft_keep(struct ws_draft *draft)
{
	bool failed;
	int status = 0;

	if (draft->out == stdout)
		return 0;
	failed = fflush(draft->out) || ferror(draft->out);
	if (draft->scratch)
		failed = failed || fsync(fileno(draft->out)) || rename(draft->scratch, draft->path);
	if (failed) {
		status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", draft->path);
		ws_draft_drop(draft);
		return status;
	}
	fclose(draft->out);
	release(draft);
	return 0;
}

void ws_draft_drop(struct ws_draft *draft)
{
	if (draft->out != stdout)
		fclose(draft->out);
	if (draft->scratch)
		unlink(draft->scratch);
	release(draft);
}
