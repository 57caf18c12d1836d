// SPDX-License-Identifier: GPL-2.0
/* Setting parameters: this file checks each value alone, and resolve.c checks them together. */
#include "config/config.h"

#define WS_SPACES " \t\r\n"

/* A message quotes no more of a user's text, so that the reason after it is never cut. */
#define WS_QUOTED 48
#define WS_QUOTE(span)                                           \
	(int)min_t(size_t, (span).length, WS_QUOTED), (span).at, \
		((span).length > WS_QUOTED ? "..." : "")

/* As for insmod, a dash in a name stands for an underscore. */
static bool ws_name_is(struct ws_span span, const char *name)
{
	if (span.length != strlen(name))
		return false;
	for (size_t i = 0; i < span.length; i++) {
		if ((span.at[i] == '-' ? '_' : span.at[i]) != name[i])
			return false;
	}
	return true;
}

static const struct ws_param *ws_find(struct ws_span name)
{
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		if (ws_name_is(name, param->name))
			return param;
	}
	return NULL;
}

const struct ws_param *ws_param_find(const char *name)
{
	return ws_find(ws_span_of(name));
}

static bool ws_is_scalar(const struct ws_param *param)
{
	return param->kind == WS_PARAM_WORD || param->kind == WS_PARAM_COUNT ||
	       param->kind == WS_PARAM_NUMBER;
}

void ws_param_reset(const struct ws_param *param, struct ws_config *config)
{
	config->given &= ~ws_param_bit(param);
	if (ws_is_scalar(param))
		*ws_param_value(param, config) = param->fallback;
	else
		memset(ws_param_value(param, config), 0, param->size);
}

void ws_config_init(struct ws_config *config)
{
	memset(config, 0, sizeof(*config));
	for (u32 i = 0; i < WS_NR_PARAMS; i++)
		ws_param_reset(&ws_params[i], config);
}

static bool ws_allows(const struct ws_param *param, u64 value)
{
	if (param->kind == WS_PARAM_WORD)
		return ws_param_word(param, value);
	for (u32 i = 0; i < param->nr_choices; i++) {
		if (param->choices[i] == value)
			return true;
	}
	return !param->choices && value >= param->min && value <= param->max &&
	       (!param->powers || is_power_of_2(value));
}

static bool ws_parse_scalar(const struct ws_param *param, struct ws_span text, u64 *value)
{
	u64 parsed = 0;

	if (param->kind == WS_PARAM_WORD) {
		while (ws_allows(param, parsed) && !ws_span_is(text, ws_param_word(param, parsed)))
			parsed++;
	} else if (param->kind == WS_PARAM_COUNT) {
		if (!ws_parse_count(text, &parsed))
			return false;
	} else if (!ws_parse_number(text, &parsed)) {
		return false;
	}
	if (!ws_allows(param, parsed))
		return false;
	*value = parsed;
	return true;
}

static int ws_must_be(const struct ws_param *param, struct ws_error *error)
{
	struct ws_text text = ws_text_in(error->text, sizeof(error->text));

	ws_text_printf(&text, "must be ");
	ws_param_accepts(param, &text);
	if (param->kind == WS_PARAM_NUMBER)
		ws_text_printf(&text, ", in digits alone");
	return -EINVAL;
}

/* The message is the part after "NAME=VALUE: ". */
static int ws_parse_value(const struct ws_param *param, struct ws_config *config,
			  struct ws_span text, struct ws_error *error)
{
	if (param->kind == WS_PARAM_WORKLOAD)
		return ws_shape_parse(&config->workload, text, error);
	if (param->kind == WS_PARAM_EVENTS)
		return ws_events_parse(&config->events, text, error);
	if (param->kind == WS_PARAM_CPUS)
		return ws_cpu_set_parse(&config->cpus, text) ? 0 : ws_must_be(param, error);
	if (!ws_parse_scalar(param, text, ws_param_value(param, config)))
		return ws_must_be(param, error);
	return 0;
}

static int ws_set(struct ws_config *config, struct ws_span name, struct ws_span value,
		  struct ws_error *error)
{
	const struct ws_param *param = ws_find(name);
	int err;

	if (!param)
		return ws_fail(error, -EINVAL, "%.*s%s=%.*s%s: no such parameter; see wsbench(1)",
			       WS_QUOTE(name), WS_QUOTE(value));
	if (ws_span_is(value, "auto")) {
		ws_param_reset(param, config);
		return 0;
	}
	err = ws_parse_value(param, config, value, error);
	if (err)
		return ws_fail(error, err, "%s=%.*s%s: %s", param->name, WS_QUOTE(value),
			       error->text);
	config->given |= ws_param_bit(param);
	return 0;
}

int ws_config_set(struct ws_config *config, const char *name, const char *value,
		  struct ws_error *error)
{
	struct ws_span text = ws_span_of(value + strspn(value, WS_SPACES));

	while (text.length && strchr(WS_SPACES, text.at[text.length - 1]))
		text.length--;
	return ws_set(config, ws_span_of(name), text, error);
}

int ws_config_apply(struct ws_config *config, const char *words, struct ws_error *error)
{
	struct ws_span word, name;
	int err;

	for (;;) {
		words += strspn(words, WS_SPACES);
		if (!*words)
			return 0;
		word = (struct ws_span){ words, strcspn(words, WS_SPACES) };
		words += word.length;
		ws_span_next(&word, '=', &name);
		if (!word.at)
			return ws_fail(error, -EINVAL, "%.*s%s: must be NAME=VALUE",
				       WS_QUOTE(name));
		err = ws_set(config, name, word, error);
		if (err)
			return err;
	}
}

/* A shape is sound if its own spelling parses back to it. */
static bool ws_shape_sound(const struct ws_shape *shape)
{
	struct ws_shape again = {};
	struct ws_error error;
	struct ws_text text = WS_LOCAL_TEXT(WS_ERROR_SIZE);

	if (shape->workload >= WS_NR_WORKLOADS || shape->form >= ws_workload_of(shape)->nr_forms)
		return false;
	ws_shape_print(shape, &text);
	return !ws_shape_parse(&again, ws_span_of(text.buffer), &error) &&
	       !memcmp(&again, shape, sizeof(again));
}

static bool ws_events_sound(const struct ws_events *events)
{
	if (events->count > WS_MAX_EVENTS)
		return false;
	for (u32 i = 0; i < events->count; i++) {
		if (!ws_is_line(events->event[i].name, sizeof(events->event[i].name)))
			return false;
	}
	return true;
}

bool ws_config_sound(const struct ws_config *config)
{
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		u64 value = *ws_param_value(param, config);

		if (ws_is_scalar(param) && value != param->fallback && !ws_allows(param, value))
			return false;
	}
	return !(config->given >> WS_NR_PARAMS) && ws_shape_sound(&config->workload) &&
	       ws_events_sound(&config->events);
}
