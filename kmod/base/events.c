// SPDX-License-Identifier: GPL-2.0
/*
 * perf's names for events, and their encodings. The numbers are those of
 * include/uapi/linux/perf_event.h, which portable code may not include; they
 * are ABI, and a selftest holds them against perf itself.
 */
#include "base/events.h"

/* Each string lists the spellings of one thing, ours first. Its index is its encoding. */
static const char *const hardware[] = {
	"cycles|cpu-cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branches|branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend|idle-cycles-frontend",
	"stalled-cycles-backend|idle-cycles-backend",
	"ref-cycles",
};

/* The gaps are dummy and bpf-output, which count nothing. */
static const char *const software[] = {
	"cpu-clock",
	"task-clock",
	"page-faults|faults",
	"context-switches|cs",
	"cpu-migrations|migrations",
	"minor-faults",
	"major-faults",
	"alignment-faults",
	"emulation-faults",
	[11] = "cgroup-switches",
};

/* A cache event is CACHE[-OPERATION][-RESULT]; without them it counts loads. */
static const char *const caches[] = {
	"L1-dcache|l1-d|l1d|L1-data",
	"L1-icache|l1-i|l1i|L1-instruction",
	"LLC|L2",
	"dTLB|d-tlb|Data-TLB",
	"iTLB|i-tlb|Instruction-TLB",
	"branch|bpu|btb|bpc",
	"node",
};

static const char *const operations[] = {
	"load|loads|read",
	"store|stores|write",
	"prefetch|prefetches|speculative-read|speculative-load",
};

static const char *const results[] = { "refs|Reference|ops|access", "misses|miss" };

static const char *const endings[][2] = {
	{ "loads", "load-misses" },
	{ "stores", "store-misses" },
	{ "prefetches", "prefetch-misses" },
};

/* For each cache, a bit for each operation that it has: nobody stores to the L1-icache. */
static const u8 cache_operations[ARRAY_SIZE(caches)] = { 7, 5, 7, 7, 1, 1, 7 };

/* If @rest starts with one of @words, whole, cut it and its hyphen off and return its index. */
static int take_word(struct ws_span *rest, const char *const *words, size_t count)
{
	struct ws_span spellings, word;
	size_t i, length;

	for (i = 0; i < count; i++) {
		if (!words[i])
			continue;
		spellings = ws_span_of(words[i]);
		while (ws_span_next(&spellings, '|', &word)) {
			length = word.length;
			if (length > rest->length || strncasecmp(rest->at, word.at, length))
				continue;
			if (length + 1 < rest->length && rest->at[length] == '-')
				length++;
			else if (length != rest->length)
				continue;
			rest->at += length;
			rest->length -= length;
			return (int)i;
		}
	}
	return -1;
}

static void name_after(struct ws_text *name, const char *spellings)
{
	ws_text_printf(name, "%.*s", (int)strcspn(spellings, "|"), spellings);
}

static bool parse_generic(struct ws_event *event, struct ws_span word, struct ws_text *name,
			  const char *const *words, size_t count)
{
	int index = take_word(&word, words, count);

	if (index < 0 || word.length)
		return false;
	event->config = index;
	name_after(name, words[index]);
	return true;
}

static bool parse_cache(struct ws_event *event, struct ws_span word, struct ws_text *name)
{
	int cache = take_word(&word, caches, ARRAY_SIZE(caches));
	int operation = take_word(&word, operations, ARRAY_SIZE(operations));
	int result = take_word(&word, results, ARRAY_SIZE(results));

	operation = max_t(int, operation, 0);
	result = max_t(int, result, 0);
	if (cache < 0 || word.length || !(cache_operations[cache] & BIT(operation)))
		return false;
	event->config = cache | operation << 8 | result << 16;
	name_after(name, caches[cache]);
	ws_text_printf(name, "-%s", endings[operation][result]);
	return true;
}

/* rHEX or r0xHEX. */
static bool parse_raw(struct ws_event *event, struct ws_span word, struct ws_text *name)
{
	size_t i = word.length > 3 && !strncasecmp(word.at, "r0x", 3) ? 3 : 1;
	u64 config = 0;
	int digit;

	if (word.length <= i || word.length > i + 16 || tolower(word.at[0]) != 'r')
		return false;
	for (; i < word.length; i++) {
		digit = tolower((u8)word.at[i]);
		if (!isxdigit(digit))
			return false;
		config = config << 4 | (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
	}
	event->config = config;
	ws_text_printf(name, "r%llx", config);
	return true;
}

static bool parse_event(struct ws_event *event, struct ws_span word)
{
	struct ws_text name = ws_text_in(event->name, sizeof(event->name));

	if (parse_generic(event, word, &name, hardware, ARRAY_SIZE(hardware)))
		event->type = WS_EVENT_HARDWARE;
	else if (parse_generic(event, word, &name, software, ARRAY_SIZE(software)))
		event->type = WS_EVENT_SOFTWARE;
	else if (parse_cache(event, word, &name))
		event->type = WS_EVENT_CACHE;
	else if (parse_raw(event, word, &name))
		event->type = WS_EVENT_RAW;
	else
		return false;
	return true;
}

static int refuse(struct ws_span word, struct ws_error *error)
{
	int shown = min_t(size_t, word.length, 40);

	if (!word.length)
		return ws_fail(error, -EINVAL,
			       "a name is missing; give names with commas, or none");
	if (memchr(word.at, ':', word.length) || memchr(word.at, '/', word.length))
		return ws_fail(error, -EINVAL,
			       "'%.*s': for modifiers, tracepoints and PMU terms, use wsbench perf",
			       shown, word.at);
	return ws_fail(error, -EINVAL,
		       "unknown event '%.*s'; give a name from 'perf list hw cache sw', or rHEX",
		       shown, word.at);
}

int ws_events_parse(struct ws_events *events, struct ws_span list, struct ws_error *error)
{
	bool none = ws_span_is(list, "none");
	struct ws_events parsed;
	struct ws_event *event;
	struct ws_span word;

	/* Padding too: configurations are compared, and leave the kernel, as bytes. */
	memset(&parsed, 0, sizeof(parsed));
	while (!none && ws_span_next(&list, ',', &word)) {
		if (parsed.count == WS_MAX_EVENTS)
			return ws_fail(error, -EINVAL, "at most %d events", WS_MAX_EVENTS);
		event = &parsed.event[parsed.count];
		if (!parse_event(event, word))
			return refuse(word, error);
		for (u32 i = 0; i < parsed.count; i++)
			if (!strcmp(parsed.event[i].name, event->name))
				return ws_fail(error, -EINVAL, "%s is named twice", event->name);
		parsed.count++;
	}
	if (!none && !parsed.count)
		return refuse(ws_span_of(""), error);
	memcpy(events, &parsed, sizeof(parsed));
	return 0;
}

void ws_events_print(const struct ws_events *events, struct ws_text *text)
{
	if (!events->count)
		ws_text_printf(text, "none");
	for (u32 i = 0; i < events->count; i++)
		ws_text_printf(text, "%s%s", i ? "," : "", events->event[i].name);
}

const char *ws_reading_problem(const struct ws_reading *reading)
{
	switch (reading->error) {
	case 0:
		break;
	case -ENOENT:
		return "no PMU here counts it";
	case -EINVAL:
	case -EOPNOTSUPP:
		return "this PMU does not support it";
	case -EACCES:
	case -EPERM:
		return "not permitted: run as root, or lower kernel.perf_event_paranoid";
	case -ENODEV:
		return "the CPU is offline, or cannot count it";
	case -EBUSY:
	case -ENOSPC:
		return "another user holds the PMU";
	case -EUSERS:
		return "threads share a CPU, and the host counts them as one";
	case -EMFILE:
	case -ENFILE:
		return "too many open files: raise ulimit -n";
	case -ENOMEM:
		return "out of memory";
	default:
		return "the kernel refused to count it";
	}
	if (!reading->enabled_ns)
		return "no measured window has ended";
	if (!reading->running_ns)
		return "it never got a counter: name fewer events";
	return NULL;
}
