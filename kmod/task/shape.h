/* SPDX-License-Identifier: GPL-2.0 */
/* A shape is a workload with its arguments. Each workload lists the forms that they may take. */
#ifndef WS_SHAPE_H
#define WS_SHAPE_H

#include "base/platform.h"

#define WS_MAX_KEYS 8

/* A fraction is written as a decimal from 0 to 1, and held in billionths. */
#define WS_FRACTION_ONE 1000000000ULL

enum ws_value_kind {
	WS_VALUE_COUNT,
	WS_VALUE_NUMBER,
	WS_VALUE_FRACTION
};

/* Only a count takes k, M or G. */
struct ws_key {
	const char *name;
	enum ws_value_kind kind;
	u64 min;
	u64 max;
	u64 fallback;
	const char *meaning;
};

/* One way to write a workload. Without a @name no form is written; without @arg.name, no ARG. */
struct ws_form {
	const char *name;
	const char *meaning;
	struct ws_key arg;
	const struct ws_key *keys;
	u32 nr_keys;
	u32 traits; /* beyond the workload's */
};

/* clang-format off */
#define WS_COUNT_KEY(name, min, max, usual, text) { name, WS_VALUE_COUNT, min, max, usual, text }
#define WS_NUMBER_KEY(name, min, max, usual, text) { name, WS_VALUE_NUMBER, min, max, usual, text }
#define WS_SHARE_KEY(name, percent, text) \
	{ name, WS_VALUE_FRACTION, 0, WS_FRACTION_ONE, WS_FRACTION_ONE / 100 * (percent), text }

/* Members of a form, and of a workload that has a single form. */
#define WS_ARG(name, kind, min, max) .arg = { name, WS_VALUE_##kind, min, max }
#define WS_KEYS(array) .keys = (array), .nr_keys = ARRAY_SIZE(array)
#define WS_KEY_LIST(...) .keys = (const struct ws_key[]){ __VA_ARGS__ }, \
	.nr_keys = sizeof((const struct ws_key[]){ __VA_ARGS__ }) / sizeof(struct ws_key)
#define WS_FORM(...) .forms = &(const struct ws_form){ .meaning = __VA_ARGS__ }, .nr_forms = 1
/* clang-format on */

/* @workload indexes ws_workloads[], @form its forms; @key follows that form's keys. */
struct ws_shape {
	u32 workload;
	u32 form;
	u64 arg;
	u64 key[WS_MAX_KEYS];
};

#endif
