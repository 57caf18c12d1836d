// SPDX-License-Identifier: GPL-2.0
/* Loading the graph that a command line names: a heap dump, or else an edge list. */
#include <fnmatch.h>

#include "input/edge_list.h"
#include "input/heap/heap.h"
#include "util/file.h"
#include "util/message.h"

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

/* A file that ends within the magic is a truncated dump. */
static bool is_hprof(const struct ws_stream *stream)
{
	return !memcmp(stream->start, WS_HPROF_MAGIC,
		       min_t(size_t, stream->start_size, strlen(WS_HPROF_MAGIC)));
}

static int read_stream(struct ws_graph **graph, const struct ws_stream *stream,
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
	struct ws_stream stream;
	struct ws_error error;
	struct ws_notes notes = {};
	int err = ws_stream_open(&stream, request, &error);

	if (!err) {
		err = read_stream(graph, &stream, request, &notes, &error);
		ws_stream_close(&stream, ws_input_name(request->path), &error);
	}
	if (err)
		return ws_complain(err == -ENOMEM ? WS_EXIT_UNABLE : WS_EXIT_USAGE, "%s",
				   error.text);
	for (u32 i = 0; i < notes.count; i++)
		ws_note("%s", notes.lines[i].text);
	return WS_EXIT_OK;
}
