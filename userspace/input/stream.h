/* SPDX-License-Identifier: GPL-2.0 */
/* A graph's file as a stream of bytes, unpacked if it is in gzip's format. */
#ifndef WS_STREAM_H
#define WS_STREAM_H

#include <zlib.h>

#include "input/request.h"

struct ws_stream {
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

/* Open the path of @request. @stream must stay where it is until it is closed. */
int __must_check ws_stream_open(struct ws_stream *stream, const struct ws_graph_request *request,
				struct ws_error *error);

/* If a read failed because the packed data is damaged or cut short, say so in @error. */
void ws_stream_close(struct ws_stream *stream, const char *name, struct ws_error *error);

#endif
