/* SPDX-License-Identifier: GPL-2.0 */
/* A growing string of bytes, and of numbers at seven bits to a byte. A zeroed log is empty. */
#ifndef WS_LOG_H
#define WS_LOG_H

#include "util/message.h"

#define WS_LONGEST_NUMBER 10

struct ws_log {
	u8 *bytes;
	size_t size;
	size_t capacity;
};

/* Return the end of the log, with room for @more bytes. This exits if memory runs out. */
static inline u8 *ws_log_room(struct ws_log *log, size_t more)
{
	if (unlikely(log->capacity - log->size <= more)) {
		log->capacity = 2 * log->capacity + more + 1;
		log->bytes = ws_need(realloc(log->bytes, log->capacity));
	}
	return log->bytes + log->size;
}

static inline void ws_log_append(struct ws_log *log, const void *bytes, size_t size)
{
	memcpy(ws_log_room(log, size), bytes, size);
	log->size += size;
}

static inline void ws_log_number(struct ws_log *log, u64 number)
{
	u8 *at = ws_log_room(log, WS_LONGEST_NUMBER);

	for (; number >> 7; number >>= 7)
		*at++ = number | 0x80;
	*at++ = number;
	log->size = at - log->bytes;
}

static inline u64 ws_log_next(const u8 **at)
{
	u64 number = 0;

	for (u32 shift = 0;; shift += 7) {
		const u8 byte = *(*at)++;

		number |= (u64)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
}

/* An id is logged as its distance from a nearby one, with the sign in the lowest bit. */
static inline void ws_log_id(struct ws_log *log, u64 id, u64 near)
{
	ws_log_number(log, (id - near) << 1 ^ -((id - near) >> 63));
}

static inline u64 ws_log_next_id(const u8 **at, u64 near)
{
	const u64 number = ws_log_next(at);

	return near + (number >> 1 ^ -(number & 1));
}

static inline void ws_log_free(struct ws_log *log)
{
	free(log->bytes);
	*log = (struct ws_log){};
}

#endif
