// SPDX-License-Identifier: GPL-2.0
/*
 * A saved run's parameters, as text. This release's table gives their order and spelling,
 * but its limits are not applied.
 */
#include "config/config.h"
#include "input/edge_list.h"
#include "queues/designs.h"
#include "result/codec.h"

char *ws_param_text(const struct ws_param *param, const struct ws_config *config)
{
	struct ws_text text = ws_text_in(NULL, 0);
	size_t size;

	ws_param_print(param, config, &text);
	size = text.length + 1;
	text = ws_text_in(ws_need(malloc(size)), size);
	ws_param_print(param, config, &text);
	return text.buffer;
}

int ws_param_give(struct ws_config *config, const char *name, const char *value,
		  struct ws_error *error)
{
	char digits[24];
	u64 id;

	if (ws_param_find(name) != &ws_params[WS_PARAM_root] || strncasecmp(value, "0x", 2) != 0)
		return ws_config_set(config, name, value, error);
	if (!ws_parse_id(ws_span_of(value), &id) || id == WS_UNKNOWN)
		return ws_fail(error, -EINVAL, "root=%.40s: must be an id from 0x0 to %#llx", value,
			       WS_UNKNOWN - 1);
	snprintf(digits, sizeof(digits), "%llu", id);
	return ws_config_set(config, name, digits, error);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **ws_sorted_keys(json_t *object)
{
	const char **keys = ws_need(calloc(json_object_size(object) + 1, sizeof(*keys)));
	size_t count = 0;

	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
		keys[count++] = json_object_iter_key(at);
	qsort(keys, count, sizeof(*keys), by_name);
	return keys;
}

/* A count has one spelling, so that 1024, "1024" and "1K" make one variant. */
static char *spell(const struct ws_param *param, const json_t *value)
{
	bool is_count = param && param->kind == WS_PARAM_COUNT;
	const char *word = json_string_value(value);
	struct ws_text text = WS_LOCAL_TEXT(32);
	u64 number;

	if (word) {
		if (!is_count || !ws_parse_count(ws_span_of(word), &number))
			return ws_need(strdup(word));
	} else if (!json_is_number(value) || !ws_json_to_count(value, &number)) {
		return ws_need(json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS));
	}
	if (!is_count)
		return ws_sprintf("%llu", number);
	ws_text_count(&text, number);
	return ws_need(strdup(text.buffer));
}

/* What @value ought to be, or NULL if it is of the kind that @param takes. */
static const char *mismatch(const struct ws_param *param, const json_t *value)
{
	const char *word = json_string_value(value);
	u64 number;
	bool whole = json_is_number(value) && ws_json_to_count(value, &number);

	if (word && !strcmp(word, "auto"))
		return NULL;
	switch (param->kind) {
	case WS_PARAM_COUNT:
	case WS_PARAM_NUMBER:
		if (whole || (word && ws_parse_count(ws_span_of(word), &number)))
			return NULL;
		return "a whole number that is not negative";
	case WS_PARAM_CPUS:
		if (whole || (word && isdigit((u8)*word) && !word[strspn(word, "0123456789,-")]))
			return NULL;
		return "a list of CPUs, such as \"0-3,8\"";
	default:
		return word && *word ? NULL : "a string that is not empty";
	}
}

static bool is_known(const char *name)
{
	const struct ws_param *param = ws_param_find(name);

	return param && !strcmp(param->name, name);
}

void ws_free_settings(struct ws_outcome *run)
{
	while (run->nr_settings)
		free(run->settings[--run->nr_settings].value);
	free(run->settings);
}

void ws_decode_settings(struct ws_decoder *decoder, struct ws_outcome *run, json_t *config)
{
	const char **names __free(free) = NULL;

	ws_free_settings(run);
	run->settings = ws_need(calloc(json_object_size(config) + 1, sizeof(*run->settings)));
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		const json_t *value = json_object_get(config, param->name);
		const char *wanted = mismatch(param, value);

		if (value && wanted)
			ws_refuse(decoder, "\"%s\" in \"config\" must be %s", param->name, wanted);
		else if (value)
			run->settings[run->nr_settings++] =
				(struct ws_setting){ param->name, spell(param, value) };
	}
	if (run->nr_settings == json_object_size(config))
		return;

	names = ws_sorted_keys(config);
	for (const char **name = names; *name; name++)
		if (!is_known(*name))
			run->settings[run->nr_settings++] = (struct ws_setting){
				*name, spell(NULL, json_object_get(config, *name))
			};
}

const char *ws_outcome_get(const struct ws_outcome *run, const char *name)
{
	static const char *const keys[] = { "model", "barrier", "step", "verdict" };

	for (size_t i = 0; i < run->nr_settings; i++)
		if (!strcasecmp(run->settings[i].name, name))
			return run->settings[i].value;
	if (!strcasecmp(name, "backend"))
		return run->backend;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!strcasecmp(name, keys[i]))
			return ws_json_string(run->json, keys[i]);
	return NULL;
}

const struct ws_workload *ws_outcome_workload(const struct ws_outcome *run)
{
	const char *shape = ws_outcome_get(run, "workload") ?: "";
	const struct ws_span name = { shape, strcspn(shape, ":") };

	for (u32 i = 0; i < WS_NR_WORKLOADS; i++) {
		if (ws_span_is(name, ws_workloads[i]->name))
			return ws_workloads[i];
	}
	return NULL;
}

bool ws_outcome_is_workqueue(const struct ws_outcome *run)
{
	const char *deque = ws_outcome_get(run, "deque") ?: "";

	return !ws_json_string(run->json, "queue_sha256") &&
	       (!strcmp(deque, ws_workqueue_design.name) ||
		!strcmp(deque, ws_workqueue_unbound_design.name));
}

/* The value of the key @name of the run's workload as a new string, or NULL. */
static char *workload_key(const struct ws_outcome *run, const char *name)
{
	const char *workload = ws_outcome_get(run, "workload");
	const struct ws_form *form;
	struct ws_shape shape;
	struct ws_error error;
	struct ws_text text = WS_LOCAL_TEXT(32);

	if (!workload || ws_shape_parse(&shape, ws_span_of(workload), &error))
		return NULL;
	form = &ws_workload_of(&shape)->forms[shape.form];
	for (u32 i = 0; i < form->nr_keys; i++) {
		if (strcasecmp(form->keys[i].name, name) != 0)
			continue;
		ws_value_print(&form->keys[i], shape.key[i], &text);
		return ws_need(strdup(text.buffer));
	}
	return NULL;
}

char *ws_outcome_value(const struct ws_outcome *run, const char *name)
{
	const char *saved = ws_outcome_get(run, name);

	if (saved)
		return ws_need(strdup(saved));
	return ws_param_find(name) ? NULL : workload_key(run, name);
}

static bool is_same_value(const char *name, const char *saved, const char *value)
{
	const struct ws_param *param = ws_param_find(name);
	struct ws_config config;
	struct ws_error error;
	u64 wanted, found;
	char *text __free(free) = NULL;

	if (!strcasecmp(saved, value))
		return true;
	if (ws_parse_count(ws_span_of(value), &wanted) && ws_parse_count(ws_span_of(saved), &found))
		return wanted == found;

	/* Lists, ids and workloads have several spellings, and the saved one is the canonical. */
	ws_config_init(&config);
	if (!param || ws_param_give(&config, name, value, &error))
		return false;
	text = ws_param_text(param, &config);
	return !strcasecmp(saved, text);
}

bool ws_outcome_matches(const struct ws_outcome *run, const char *name, const char *value)
{
	char *saved __free(free) = ws_outcome_value(run, name);

	return saved && is_same_value(name, saved, value);
}
