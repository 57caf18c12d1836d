/* SPDX-License-Identifier: GPL-2.0 */
/* The parameters of a run: one table from which parsing, checking, printing and help derive. */
#ifndef WS_CONFIG_H
#define WS_CONFIG_H

#include "base/events.h"
#include "queues/queue.h"
#include "search/policy.h"
#include "workloads/table.h"

#define WS_DEFAULT_WORKLOAD "uts:T3"
#define WS_DEFAULT_RESCUE_US 20

/* In the module a pause holds up its CPU's soft interrupts, so it must stay short. */
#define WS_MAX_PAUSE_US 10000

enum ws_pad_scope {
	WS_PAD_ALL,
	WS_PAD_QUEUES
};

enum ws_steal_policy {
	WS_STEAL_ONE,
	WS_STEAL_HALF
};

enum ws_check {
	WS_CHECK_FULL,
	WS_CHECK_ANSWER
};

enum ws_counting {
	WS_COUNTERS_ON,
	WS_COUNTERS_OFF
};

/*
 * A word is held as the value of its enum; @deque indexes ws_designs[]. Too
 * large for a kernel stack.
 */
struct ws_config {
	u64 given; /* a bit for each row of ws_params[] that is not auto */
#define WS_PARAM(name, ...) u64 name;
#define WS_TEXT_PARAM(name, ...)
#include "config/param_table.h"
	struct ws_cpu_set cpus;
	struct ws_shape workload;
	struct ws_events events;
};

enum ws_param_id {
#define WS_PARAM(name, ...) WS_PARAM_##name,
#include "config/param_table.h"
	WS_NR_PARAMS
};

/* Of the two kinds of number, only a count takes k, M or G. */
enum ws_param_kind {
	WS_PARAM_WORD,
	WS_PARAM_COUNT,
	WS_PARAM_NUMBER,
	WS_PARAM_CPUS,
	WS_PARAM_WORKLOAD,
	WS_PARAM_EVENTS,
};

/* A row of param_table.h. Beyond the first three members, use the ws_param_*() calls. */
struct ws_param {
	const char *name;
	const char *meaning;
	enum ws_param_kind kind;

	/* Its member of struct ws_config. */
	size_t offset;
	size_t size;

	/* A word is one of a list that ends with NULL, or of those that @word gives. */
	const char *const *words;
	const char *(*word)(u64 index);

	/* A number lies in a range, and perhaps is a power of two or one of a few. */
	u64 min;
	u64 max;
	bool powers;
	const u64 *choices;
	u32 nr_choices;

	/* The default, unless @depends describes one that ws_config_resolve() works out. */
	u64 fallback;
	const char *depends;

	/* It applies only where the design has these WS_HAS_*, and the shape these WS_USES_*. */
	u32 traits;
	u32 uses;
	u32 unless; /* and not where the design has one of these traits */
};

extern const struct ws_param ws_params[WS_NR_PARAMS];

/* The parameter called @name, or NULL. */
const struct ws_param *ws_param_find(const char *name);

/* Its value as ws_config_set() takes it: "auto" unless it was given or resolved. */
void ws_param_print(const struct ws_param *param, const struct ws_config *config,
		    struct ws_text *text);

/* Its value as a number. False for a word, a list, auto, and what a double cannot hold. */
bool ws_param_number(const struct ws_param *param, const struct ws_config *config, u64 *number);

/* The words that it takes, by @index. NULL past the last, and if it takes none. */
const char *ws_param_word(const struct ws_param *param, u64 index);

/* For help, in a few words each: "a power of two from 4 to 16M", and "8k". */
void ws_param_accepts(const struct ws_param *param, struct ws_text *text);
void ws_param_default(const struct ws_param *param, struct ws_text *text);

/* Whether the design, the workload and the other parameters of @config give it any effect. */
bool ws_param_honoured(const struct ws_param *param, const struct ws_config *config);

/* Whether it applies to a resolved @config, in which case ws_config_print() prints it. */
bool ws_param_applies(const struct ws_param *param, const struct ws_config *config);

/* Make it auto again. */
void ws_param_reset(const struct ws_param *param, struct ws_config *config);

static inline u64 ws_param_bit(const struct ws_param *param)
{
	return BIT_ULL(param - ws_params);
}

static inline bool ws_param_given(const struct ws_param *param, const struct ws_config *config)
{
	return config->given & ws_param_bit(param);
}

/* Its member of @config, which is a single word unless it is a list or the workload. */
static inline u64 *ws_param_value(const struct ws_param *param, const struct ws_config *config)
{
	return (u64 *)((const char *)config + param->offset);
}

struct ws_graph;

/* Every parameter auto. */
void ws_config_init(struct ws_config *config);

/* Set one parameter. A refusal leaves @config as it was. */
int __must_check ws_config_set(struct ws_config *config, const char *name, const char *value,
			       struct ws_error *error);

/* Apply NAME=VALUE words separated by spaces. After a refusal, the earlier words stay. */
int __must_check ws_config_apply(struct ws_config *config, const char *words,
				 struct ws_error *error);

/*
 * Replace each auto by its value, and refuse what the design, the workload, the
 * CPUs or the memory limit cannot honour. @graph may be NULL.
 */
int __must_check ws_config_resolve(struct ws_config *config, const struct ws_topology *topology,
				   const struct ws_graph *graph, struct ws_error *error);

/* For all but the module: refuse a design that is a workqueue. */
int __must_check ws_config_refuse_workqueue(const struct ws_config *config, struct ws_error *error);

/* The part of a resolved @config that its workload may see. */
struct ws_job_params ws_config_job(const struct ws_config *config);

/* The parameters that apply to a resolved @config, as one line that insmod accepts. */
void ws_config_print(const struct ws_config *config, struct ws_text *text);

/* Whether bytes from outside hold only values that are safe to print and to index tables with. */
bool ws_config_sound(const struct ws_config *config);

/* shape.c: a workload with its arguments, written NAME[:FORM][:ARG][:KEY=VALUE]... */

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
