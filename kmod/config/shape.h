/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and printing a workload with its arguments: NAME[:FORM][:ARG][:KEY=VALUE]... */
#ifndef WS_SHAPE_TEXT_H
#define WS_SHAPE_TEXT_H

#include "base/text.h"
#include "workloads/table.h"

/* A refusal leaves @shape as it was. Its message is the part after "workload=VALUE: ". */
int __must_check ws_shape_parse(struct ws_shape *shape, struct ws_span text,
				struct ws_error *error);

/* The one spelling that equal shapes share. Keys at their defaults are left out. */
void ws_shape_print(const struct ws_shape *shape, struct ws_text *text);

/* How @form of @workload is written, without its keys: mark:tree:N. */
void ws_form_print(const struct ws_workload *workload, const struct ws_form *form,
		   struct ws_text *text);

/* @value as a user would write it for @key. */
void ws_value_print(const struct ws_key *key, u64 value, struct ws_text *text);

#endif
