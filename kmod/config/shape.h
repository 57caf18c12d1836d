/* SPDX-License-Identifier: GPL-2.0 */
/* A workload's name with its arguments, NAME[:FORM][:ARG][:KEY=VALUE]..., and its grammar. */
#ifndef WS_SHAPE_H
#define WS_SHAPE_H

#include "base/text.h"

#define WS_MAX_KEYS 8

struct ws_workload;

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
};

/* @workload indexes ws_workloads[], @form its forms; @key follows that form's keys. */
struct ws_shape {
	u32 workload;
	u32 form;
	u64 arg;
	u64 key[WS_MAX_KEYS];
};

/* The message is the part after "workload=VALUE: ". */
int __must_check ws_shape_parse(struct ws_shape *shape, struct ws_span text,
				struct ws_error *error);

/* The one spelling that equal shapes share. Keys at their defaults are left out. */
void ws_shape_print(const struct ws_shape *shape, struct ws_text *text);

/* Every workload and form with its meaning, and its keys with their defaults, for --help. */
void ws_shape_help(struct ws_text *text);

/* How @form of @workload is written, without its keys: mark:tree:N. */
void ws_form_print(const struct ws_workload *workload, const struct ws_form *form,
		   struct ws_text *text);

/* @value as a user would write it for @key. */
void ws_value_print(const struct ws_key *key, u64 value, struct ws_text *text);

#endif
