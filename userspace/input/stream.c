// SPDX-License-Identifier: GPL-2.0
/*
 * Opening the graph that a command line names, and choosing its reader by its first bytes. They
 * come through zlib, which passes a file that is not packed on as it is.
 */
#include <fcntl.h>
#include <fnmatch.h>
#include <zlib.h>

#include "base/counters.h"
#include "input/heap/heap.h"
#include "input/tasks/tasks.h"
#include "util/file.h"

#define BUFFER_BYTES (256 << 10)

/* A read that has lasted this long starts to show its progress. */
#define QUIET_NS NSEC_PER_SEC
#define PROGRESS_PERIOD_NS (250 * NSEC_PER_MSEC)

#define ONLY_HPROF "; only heap dumps in HotSpot's HPROF format can be read"
#define SIGNATURE(bytes, what)                 \
	{                                      \
		bytes, sizeof(bytes) - 1, what \
	}

/* The binary files that are mistaken for a graph. formats.c knows the texts. */
static const struct {
	const char *bytes;
	size_t size;
	const char *what;
} signatures[] = {
	SIGNATURE("\0\022portable heap", "an OpenJ9 portable heap dump" ONLY_HPROF),
	SIGNATURE("go1.7 heap dump", "a heap dump of Go's" ONLY_HPROF),
	SIGNATURE("FLR\0", "a flight recording, which has no heap; use jcmd PID GC.heap_dump"),
	SIGNATURE("\177ELF",
		  "a program or a core file; jhsdb jmap --binaryheap converts a JVM's core"),
	SIGNATURE("wsgraph\0",
		  "what wsbench graph writes for the module; give the file that it read"),
	SIGNATURE("PK\3\4", "a zip archive; unpack it first"),
	SIGNATURE("\3757zXZ", "packed with xz; pipe it through xzcat"),
	SIGNATURE("\050\265\057\375", "packed with zstd; pipe it through zstdcat"),
	SIGNATURE("BZh", "packed with bzip2; pipe it through bzcat"),
};

struct stream {
	FILE *file;	/* read from this */
	char start[16]; /* its first bytes, padded with zeros */
	size_t start_size;

	FILE *packed;
	gzFile unpacker;
	u64 size; /* of the packed file, or 0 if that is not known */
	u64 opened_ns;
	u64 shown_ns;
	void (*progress)(u64 done, u64 total);
};

static void show_progress(struct stream *stream)
{
	const u64 now = ws_now_ns();

	if (!stream->progress || now - stream->opened_ns < QUIET_NS ||
	    now - stream->shown_ns < PROGRESS_PERIOD_NS)
		return;
	stream->shown_ns = now;
	stream->progress(stream->size ? gzoffset(stream->unpacker) : gztell(stream->unpacker),
			 stream->size);
}

/* zlib reports a file that is cut short only on request. */
static ssize_t unpack(void *cookie, char *to, size_t size)
{
	struct stream *stream = cookie;
	int got, state;

	show_progress(stream);
	got = gzread(stream->unpacker, to, min_t(size_t, size, INT_MAX));
	gzerror(stream->unpacker, &state);
	if (state && state != Z_ERRNO)
		errno = EBADMSG;
	return state ? -1 : got;
}

/* If a read failed because the packed data is damaged or cut short, say so in @error. */
static void close_stream(struct stream *stream, const char *name, struct ws_error *error)
{
	int state;

	gzerror(stream->unpacker, &state);
	if (state && state != Z_ERRNO)
		ws_fail(error, 0, "%.160s: the gzip data is %s near offset %lld", name,
			state == Z_BUF_ERROR ? "cut short" : "damaged",
			(s64)max_t(s64, gzoffset(stream->unpacker), 0));
	if (stream->shown_ns)
		stream->progress(WS_UNKNOWN, 0);
	fclose(stream->file);
	gzclose(stream->unpacker);
	ws_input_close(stream->packed);
}

/* @stream must stay where it is until it is closed. */
static int open_stream(struct stream *stream, const struct ws_graph_request *request,
		       struct ws_error *error)
{
	struct stat found;
	int err;

	*stream = (struct stream){ .opened_ns = ws_now_ns(), .progress = request->progress };
	err = ws_input_open(&stream->packed, request->path, error);
	if (err)
		return err;
	if (!fstat(fileno(stream->packed), &found) && S_ISREG(found.st_mode))
		stream->size = found.st_size;
	stream->unpacker = ws_need(gzdopen(fcntl(fileno(stream->packed), F_DUPFD_CLOEXEC, 0), "r"));
	gzbuffer(stream->unpacker, BUFFER_BYTES / 2);
	stream->file = ws_need(fopencookie(stream, "r", (cookie_io_functions_t){ unpack }));
	setvbuf(stream->file, NULL, _IOFBF, BUFFER_BYTES);

	/* glibc takes back any number of bytes. */
	stream->start_size = fread(stream->start, 1, sizeof(stream->start) - 1, stream->file);
	for (size_t i = stream->start_size; i--;)
		ungetc((u8)stream->start[i], stream->file);
	if (!ferror(stream->file))
		return 0;
	err = ws_fail(error, -EINVAL, "%s: %s", ws_input_name(request->path), strerror(errno));
	close_stream(stream, ws_input_name(request->path), error);
	return err;
}

/* A file that ends within the magic is a truncated dump. */
static bool is_hprof(const struct stream *stream)
{
	return !memcmp(stream->start, WS_HPROF_MAGIC,
		       min_t(size_t, stream->start_size, strlen(WS_HPROF_MAGIC)));
}

static int read_stream(struct ws_graph **graph, const struct stream *stream,
		       const struct ws_graph_request *request, struct ws_notes *notes,
		       struct ws_error *error)
{
	const char *name = ws_input_name(request->path);
	int err;

	if (!stream->start_size)
		return ws_fail(error, -EINVAL, "%.160s is empty", name);
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++)
		if (stream->start_size >= signatures[i].size &&
		    !memcmp(stream->start, signatures[i].bytes, signatures[i].size))
			return ws_fail(error, -EINVAL, "%.160s: this is %s", name,
				       signatures[i].what);
	if (request->has_tasks && is_hprof(stream))
		return ws_fail(error, -EINVAL, "%.160s: this is a heap dump, with no tasks", name);
	if (request->has_tasks && request->columns)
		return ws_fail(error, -EINVAL, "--columns: a task table's header names them");
	if (request->has_tasks)
		return ws_task_table_read(graph, stream->file, request, notes, error);
	if (is_hprof(stream) && request->columns)
		return ws_fail(error, -EINVAL, "--columns: a heap dump has no columns");
	if (is_hprof(stream))
		return ws_hprof_read(graph, stream->file, request, notes, error);

	err = ws_edge_list_read(graph, stream->file, request, notes, error);
	if (err == -EINVAL && (!fnmatch("*.hprof", name, 0) || !fnmatch("*.hprof.gz", name, 0)))
		return ws_fail(error, err, "%.160s is no heap dump: it does not start with \"%s\"",
			       name, WS_HPROF_MAGIC);
	return err;
}

int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request)
{
	struct stream stream;
	struct ws_error error;
	struct ws_notes notes = {};
	int err = open_stream(&stream, request, &error);

	if (!err) {
		err = read_stream(graph, &stream, request, &notes, &error);
		close_stream(&stream, ws_input_name(request->path), &error);
	}
	if (err)
		return ws_complain(err == -ENOMEM ? WS_EXIT_UNABLE : WS_EXIT_USAGE, "%s",
				   error.text);
	for (u32 i = 0; i < notes.count; i++)
		ws_note("%s", notes.lines[i].text);
	return WS_EXIT_OK;
}
