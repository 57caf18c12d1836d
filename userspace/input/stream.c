// SPDX-License-Identifier: GPL-2.0
/* Reading through zlib, which passes a file that is not packed on as it is. */
#include "input/stream.h"

#include <fcntl.h>

#include "base/counters.h"
#include "util/file.h"

#define BUFFER_BYTES (256 << 10)

/* A read that has lasted this long starts to show its progress. */
#define QUIET_NS NSEC_PER_SEC
#define PROGRESS_PERIOD_NS (250 * NSEC_PER_MSEC)

static void show_progress(struct ws_stream *stream)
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
static ssize_t stream_read(void *cookie, char *to, size_t size)
{
	struct ws_stream *stream = cookie;
	int got, state;

	show_progress(stream);
	got = gzread(stream->unpacker, to, min_t(size_t, size, INT_MAX));
	gzerror(stream->unpacker, &state);
	if (state && state != Z_ERRNO)
		errno = EBADMSG;
	return state ? -1 : got;
}

int ws_stream_open(struct ws_stream *stream, const struct ws_graph_request *request,
		   struct ws_error *error)
{
	struct stat found;
	int err;

	*stream = (struct ws_stream){ .opened_ns = ws_now_ns(), .progress = request->progress };
	err = ws_input_open(&stream->packed, request->path, error);
	if (err)
		return err;
	if (!fstat(fileno(stream->packed), &found) && S_ISREG(found.st_mode))
		stream->size = found.st_size;
	stream->unpacker = ws_need(gzdopen(fcntl(fileno(stream->packed), F_DUPFD_CLOEXEC, 0), "r"));
	gzbuffer(stream->unpacker, BUFFER_BYTES / 2);
	stream->file = ws_need(fopencookie(stream, "r", (cookie_io_functions_t){ stream_read }));
	setvbuf(stream->file, NULL, _IOFBF, BUFFER_BYTES);

	/* glibc takes back any number of bytes. */
	stream->start_size = fread(stream->start, 1, sizeof(stream->start) - 1, stream->file);
	for (size_t i = stream->start_size; i--;)
		ungetc((u8)stream->start[i], stream->file);
	if (!ferror(stream->file))
		return 0;
	err = ws_fail(error, -EINVAL, "%s: %s", ws_input_name(request->path), strerror(errno));
	ws_stream_close(stream, ws_input_name(request->path), error);
	return err;
}

void ws_stream_close(struct ws_stream *stream, const char *name, struct ws_error *error)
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
