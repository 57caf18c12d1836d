// SPDX-License-Identifier: GPL-2.0
/* Reading and checking machine files. */
#include "machine/model.h"

#include <math.h>

#include "util/file.h"
#include "util/json.h"

#define MODEL_FORMAT 1
#define LARGEST_FILE (1 << 20)
#define LONGEST_NAME 40
#define LONGEST_QUOTE 60
#define BORROWED "not in the file, so that of " WS_DEFAULT_MODEL

const struct ws_model_constant ws_model_constants[] = {
#define WS_COUNT(name, least, most, meaning) \
	{ #name, meaning, least, most, offsetof(struct ws_model, name), true },
#define WS_TIME(name, least, most, meaning) \
	{ #name "_ns", meaning, least, most, offsetof(struct ws_model, name##_ns), false },
#include "sim/model_table.h"
};

const size_t ws_nr_model_constants = ARRAY_SIZE(ws_model_constants);

/* The build turns each file in machine/models into a row: its name, then its text. */
static const struct {
	const char *name;
	const char *text;
} builtins[] = {
#include "builtin_models.h"
};

static const char *find_builtin(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(builtins); i++) {
		if (!strcasecmp(name, builtins[i].name))
			return builtins[i].text;
	}
	return NULL;
}

bool ws_model_is_built_in(const char *name)
{
	return find_builtin(name);
}

static const char *list_builtins(void)
{
	char *names = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++)
		ws_append(&names, ", ", "%s", builtins[i].name);
	return ws_keep(names);
}

static const struct ws_model_constant *find_constant(const char *key)
{
	for (size_t i = 0; i < ws_nr_model_constants; i++) {
		if (!strcmp(key, ws_model_constants[i].key))
			return &ws_model_constants[i];
	}
	return NULL;
}

void ws_model_set(json_t *file, const char *key, double value, const char *source)
{
	const struct ws_model_constant *constant = find_constant(key);
	json_t *number;

	value = fmin(fmax(value, constant->least), constant->most);
	number = constant->whole ? json_integer(llround(value)) : json_real(value);
	ws_json_set(json_object_get(file, "constants"), key,
		    json_pack("{soss}", "value", number, "source", source));
}

/* Say what @key is, as the file has it, and what it must be. */
static int refuse_value(struct ws_error *error, const char *key, const json_t *value,
			const char *wanted)
{
	char *found __free(free) = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));

	return ws_fail(error, -EINVAL, "\"%s\" is %.*s%s, but must be %s", key, LONGEST_QUOTE,
		       found ?: "missing", found && strlen(found) > LONGEST_QUOTE ? "..." : "",
		       wanted);
}

/* A message that only asked for a number would puzzle someone who wrote "12". */
static const char *hint_for(const json_t *number)
{
	return json_is_string(number) ? ", without quotes" : "";
}

static bool is_optional_text(const json_t *value)
{
	return !value || json_is_null(value) || json_is_string(value);
}

static int decode_constant(struct ws_model *model, const struct ws_model_constant *constant,
			   const json_t *entry, struct ws_error *error)
{
	const json_t *number = ws_model_number(entry);
	const double value = json_number_value(number);
	void *member = (char *)model + constant->offset;

	if (!entry)
		return ws_fail(error, -EINVAL, "\"%s\" is missing from \"constants\"; it is %s",
			       constant->key, constant->meaning);
	if (!json_is_number(number) || value < constant->least || value > constant->most ||
	    (constant->whole && value != floor(value)))
		return refuse_value(error, constant->key, number,
				    ws_phrase("a %snumber from %.10g to %.10g%s",
					      constant->whole ? "whole " : "", constant->least,
					      constant->most, hint_for(number)));
	if (!is_optional_text(json_object_get(entry, "source")))
		return ws_fail(error, -EINVAL, "the \"source\" of \"%s\" must be a string",
			       constant->key);
	if (constant->whole)
		*(u32 *)member = (u32)value;
	else
		*(double *)member = value;
	return 0;
}

static int check_keys(const json_t *file, struct ws_error *error)
{
	static const char *const keys[] = { "machine_format", "name",	   "description",
					    "heavy_barrier",  "constants", "validation" };
	json_t *constants = json_object_get(file, "constants"), *value;
	const char *key;

	json_object_foreach((json_t *)file, key, value) {
		if (ws_word_index(keys, ARRAY_SIZE(keys), key) == ARRAY_SIZE(keys))
			return ws_fail(error, -EINVAL, "\"%.60s\" is not a key of a machine file%s",
				       key, find_constant(key) ? "; put it in \"constants\"" : "");
	}
	if (!json_is_object(constants))
		return refuse_value(error, "constants", constants, "an object");
	json_object_foreach(constants, key, value) {
		if (!find_constant(key))
			return ws_fail(error, -EINVAL, "\"%.60s\" is not one of the \"constants\"",
				       key);
	}
	return 0;
}

int ws_model_decode(struct ws_model *model, const json_t *file, struct ws_error *error)
{
	const json_t *format = json_object_get(file, "machine_format");
	const char *barrier = ws_json_string(file, "heavy_barrier") ?: "";
	const char *name = ws_json_string(file, "name") ?: "";
	int err;

	if (format && json_number_value(format) != MODEL_FORMAT)
		return refuse_value(error, "machine_format", format,
				    ws_phrase("%d%s", MODEL_FORMAT, hint_for(format)));
	err = check_keys(file, error);
	if (err)
		return err;
	if (!*name || strlen(name) > LONGEST_NAME)
		return refuse_value(error, "name", json_object_get(file, "name"),
				    ws_phrase("a string of 1 to %d bytes", LONGEST_NAME));
	if (!is_optional_text(json_object_get(file, "description")))
		return refuse_value(error, "description", json_object_get(file, "description"),
				    "a string");
	if (strcmp(barrier, "ipi") != 0 && strcmp(barrier, "membarrier") != 0)
		return refuse_value(error, "heavy_barrier", json_object_get(file, "heavy_barrier"),
				    "\"ipi\" or \"membarrier\"");
	model->heavy_barrier = !strcmp(barrier, "ipi") ? WS_BARRIER_IPI : WS_BARRIER_MEMBARRIER;

	for (size_t i = 0; !err && i < ws_nr_model_constants; i++)
		err = decode_constant(model, &ws_model_constants[i],
				      json_object_get(json_object_get(file, "constants"),
						      ws_model_constants[i].key),
				      error);
	if (!err && ws_model_cpus(model) > WS_MODEL_MAX_CPUS)
		return ws_fail(error, -EINVAL,
			       "\"nodes\" times \"cores_per_node\" is %u, but must be at most %d",
			       ws_model_cpus(model), WS_MODEL_MAX_CPUS);
	return err;
}

/* Fill in what @file leaves out from its "base", and from that one's base in turn. */
static int apply_bases(json_t *file, struct ws_error *error)
{
	while (json_object_get(file, "base")) {
		const char *text = find_builtin(ws_json_string(file, "base"));
		json_auto_t *base = NULL;

		if (!text)
			return refuse_value(error, "base", json_object_get(file, "base"),
					    ws_phrase("one of %s", list_builtins()));
		base = ws_need(json_loads(text, 0, NULL));
		/* A changed machine must not pass for the one on which it is based. */
		json_object_del(base, "name");
		json_object_del(base, "description");
		json_object_del(base, "validation");
		json_object_del(file, "base");
		json_object_update_missing(json_object_get(file, "constants"),
					   json_object_get(base, "constants"));
		json_object_update_missing(file, base);
	}
	return 0;
}

void ws_model_complete(json_t *file)
{
	static const char *const optional[] = { "core_cache_kib",  "cache_kib",
						"memory_gb_per_s", "cache_ns",
						"hold_percent",	   "far_hold_percent",
						"release_ns" };
	json_auto_t *usual = ws_need(json_loads(find_builtin(WS_DEFAULT_MODEL), 0, NULL));
	const json_t *constants = json_object_get(file, "constants");

	for (size_t i = 0; json_is_object(constants) && i < ARRAY_SIZE(optional); i++) {
		const json_t *entry = json_object_get(json_object_get(usual, "constants"),
						      optional[i]);

		if (!json_object_get(constants, optional[i]))
			ws_model_set(file, optional[i], json_number_value(ws_model_number(entry)),
				     BORROWED);
	}
}

void ws_model_note_borrowed(const json_t *file)
{
	char *keys __free(free) = NULL;
	const char *key;
	json_t *entry;

	json_object_foreach(json_object_get(file, "constants"), key, entry) {
		if (!strcmp(ws_json_string(entry, "source") ?: "", BORROWED))
			ws_append(&keys, ", ", "%s", key);
	}
	if (keys)
		ws_note("warning: this machine has the %s of %s, which can change %s", keys,
			WS_DEFAULT_MODEL, "rankings; calibrate it again, or give it a \"base\"");
}

/* jansson gives only a position, so name the constant that was the last to begin before it. */
static int refuse_syntax(const char *text, const json_error_t *syntax, struct ws_error *error)
{
	const char *key = NULL, *latest = text;

	for (size_t i = 0; i < ws_nr_model_constants; i++) {
		char *quoted __free(free) = ws_sprintf("\"%s\"", ws_model_constants[i].key);
		const char *at = memmem(text, syntax->position, quoted, strlen(quoted));

		if (at && at > latest) {
			latest = at;
			key = ws_model_constants[i].key;
		}
	}
	return ws_fail(error, -EINVAL, "line %d%s%s%s: a machine file is JSON in UTF-8, but: %s",
		       syntax->line, key ? ", after \"" : "", key ?: "", key ? "\"" : "",
		       syntax->text);
}

int ws_model_parse(json_t **file, const char *text, size_t size, struct ws_error *error)
{
	const size_t mark = size >= 3 ? ws_byte_order_mark(text) : 0;
	struct ws_model model;
	json_error_t syntax;
	int err;

	*file = NULL;
	if (size > LARGEST_FILE)
		return ws_fail(error, -EFBIG, "a machine file is at most 1 MiB");
	text += mark;
	size -= mark;
	if (!size)
		return ws_fail(error, -EINVAL, "the machine file is empty");
	*file = json_loadb(text, size, JSON_REJECT_DUPLICATES, &syntax);
	if (!*file)
		return refuse_syntax(text, &syntax, error);

	if (json_is_object(*file))
		err = apply_bases(*file, error);
	else
		err = ws_fail(error, -EINVAL, "a machine file is a JSON object");
	ws_model_complete(*file);
	err = err ?: ws_model_decode(&model, *file, error);
	if (err) {
		json_decref(*file);
		*file = NULL;
	}
	return err;
}

int ws_model_load(json_t **file, const char *name)
{
	const char *builtin = find_builtin(name);
	size_t size = builtin ? strlen(builtin) : 0;
	char *text __free(free) = NULL;
	struct ws_error error;

	*file = NULL;
	if (!builtin && ws_input_read(&text, &size, name, LARGEST_FILE, &error))
		return ws_complain(WS_EXIT_USAGE, "--machine %s; give a machine file, or one of %s",
				   error.text, list_builtins());
	if (ws_model_parse(file, builtin ?: text, size, &error))
		return ws_complain(WS_EXIT_USAGE, "%s: %s", ws_input_name(name), error.text);
	return WS_EXIT_OK;
}
