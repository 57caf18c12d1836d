// SPDX-License-Identifier: GPL-2.0
/* The table of parameters, and how each one and its value are described. */
#include "config/config.h"
#include "queues/designs.h"

#define WS_MEGA(n) ((u64)(n) << 20)
#define WS_DAY_MS (24 * 60 * 60 * 1000)

/* jq and JavaScript round a number past this. */
#define WS_MAX_EXACT BIT_ULL(53)

/* clang-format off */
#define WS_RANGE(least, most, usual) .min = (least), .max = (most), .fallback = (usual)
#define WS_COUNT(...) .kind = WS_PARAM_COUNT, WS_RANGE(__VA_ARGS__)
#define WS_NUMBER(...) .kind = WS_PARAM_NUMBER, WS_RANGE(__VA_ARGS__)
#define WS_WORDS(...) .kind = WS_PARAM_WORD, .words = (const char *const[]){ __VA_ARGS__, NULL }
/* clang-format on */

static const u64 ws_pads[] = { 0, 64, 128, 256 };

static const char *ws_design_word(u64 index)
{
	return index < WS_MAX_DESIGNS && ws_designs[index] ? ws_designs[index]->name : NULL;
}

const struct ws_param ws_params[WS_NR_PARAMS] = {
#define WS_PARAM(member, text, ...)                           \
	{ .name = #member,                                    \
	  .meaning = (text),                                  \
	  .offset = offsetof(struct ws_config, member),       \
	  .size = sizeof(((struct ws_config *)NULL)->member), \
	  __VA_ARGS__ },
#include "config/param_table.h"
};

static_assert(WS_NR_PARAMS < 64, "struct ws_config has one word for the given bits");

const char *ws_param_word(const struct ws_param *param, u64 index)
{
	if (param->word)
		return param->word(index);
	for (u64 i = 0; param->words && param->words[i]; i++) {
		if (i == index)
			return param->words[i];
	}
	return NULL;
}

static void ws_print_scalar(const struct ws_param *param, u64 value, struct ws_text *text)
{
	if (param->kind == WS_PARAM_WORD)
		ws_text_printf(text, "%s", ws_param_word(param, value));
	else if (param->kind == WS_PARAM_COUNT)
		ws_text_count(text, value);
	else
		ws_text_printf(text, "%llu", value);
}

void ws_param_print(const struct ws_param *param, const struct ws_config *config,
		    struct ws_text *text)
{
	if (!ws_param_given(param, config))
		ws_text_printf(text, "auto");
	else if (param->kind == WS_PARAM_CPUS)
		ws_cpu_set_print(&config->cpus, text);
	else if (param->kind == WS_PARAM_WORKLOAD)
		ws_shape_print(&config->workload, text);
	else if (param->kind == WS_PARAM_EVENTS)
		ws_events_print(&config->events, text);
	else
		ws_print_scalar(param, *ws_param_value(param, config), text);
}

bool ws_param_number(const struct ws_param *param, const struct ws_config *config, u64 *number)
{
	if (param->kind != WS_PARAM_COUNT && param->kind != WS_PARAM_NUMBER)
		return false;
	if (!ws_param_given(param, config) || *ws_param_value(param, config) > WS_MAX_EXACT)
		return false;
	*number = *ws_param_value(param, config);
	return true;
}

/* "a, b or c" */
static void ws_print_choices(const struct ws_param *param, struct ws_text *text)
{
	u32 count = param->nr_choices, i;

	while (ws_param_word(param, count))
		count++;
	for (i = 0; i < count; i++) {
		ws_text_printf(text, "%s", ws_joint(i, count));
		ws_print_scalar(param, param->choices ? param->choices[i] : i, text);
	}
}

void ws_param_accepts(const struct ws_param *param, struct ws_text *text)
{
	if (param->kind == WS_PARAM_CPUS) {
		ws_text_printf(text, "a list such as 0-3,8 of CPUs below %u", WS_MAX_CPUS);
	} else if (param->kind == WS_PARAM_WORKLOAD) {
		ws_text_printf(text, "NAME:ARG:KEY=VALUE");
	} else if (param->kind == WS_PARAM_EVENTS) {
		ws_text_printf(text, "up to %u of perf's event names, or none", WS_MAX_EVENTS);
	} else if (param->kind == WS_PARAM_WORD || param->choices) {
		ws_print_choices(param, text);
	} else {
		ws_text_printf(text, "%s from ", param->powers ? "a power of two" : "a number");
		ws_print_scalar(param, param->min, text);
		ws_text_printf(text, " to ");
		ws_print_scalar(param, param->max, text);
	}
}

void ws_param_default(const struct ws_param *param, struct ws_text *text)
{
	if (param->depends)
		ws_text_printf(text, "%s", param->depends);
	else
		ws_print_scalar(param, param->fallback, text);
}

bool ws_param_honoured(const struct ws_param *param, const struct ws_config *config)
{
	const struct ws_design *design = ws_designs[config->deque];

	if (param->traits & ~design->traits || param->unless & design->traits ||
	    param->uses & ~ws_shape_traits(&config->workload))
		return false;
	if (param == &ws_params[WS_PARAM_pause_period_us])
		return config->pause_us;
	/* Without victims, restraint can only hold a worker back from an inbox. */
	if (param == &ws_params[WS_PARAM_restraint])
		return config->terminate == WS_TERMINATE_CHAIN &&
		       (design->traits & WS_HAS_RING || (config->producers && !design->submit));
	return true;
}

bool ws_param_applies(const struct ws_param *param, const struct ws_config *config)
{
	return ws_param_given(param, config) && ws_param_honoured(param, config);
}

void ws_config_print(const struct ws_config *config, struct ws_text *text)
{
	const char *space = "";

	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		if (!ws_param_applies(param, config))
			continue;
		ws_text_printf(text, "%s%s=", space, param->name);
		ws_param_print(param, config, text);
		space = " ";
	}
}
