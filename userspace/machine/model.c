// SPDX-License-Identifier: GPL-2.0
/* Reading and checking machine files. */
#include "machine/model.h"

#include <math.h>
#include <stdlib.h>

#include "util/input.h"
#include "util/json.h"
#include "util/words.h"

#define MODEL_FORMAT 1
#define LARGEST_FILE (1 << 20)
#define LONGEST_NAME 40
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const struct ws_model_constant ws_model_constants[] = {
#define WS_COUNT(name, least, most, meaning) \
	{ #name, meaning, least, most, offsetof(struct ws_model, name), true },
#define WS_TIME(name, least, most, meaning) \
	{ #name "_ns", meaning, least, most, offsetof(struct ws_model, name##_ns), false },
#include "sim/model_table.h"
#undef WS_COUNT
#undef WS_TIME
};

const size_t ws_nr_model_constants = ARRAY_SIZE(ws_model_constants);

/* The build turns each file in machine/models into a row: its name, then its text. */
static const struct {
	const char *name;
	const char *text;
} builtins[] = {
#include "builtin_models.h"
};

const char *ws_model_builtin(size_t index)
{
	return index < ARRAY_SIZE(builtins) ? builtins[index].name : NULL;
}

static json_t *parse_builtin(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(builtins); i++) {
		if (!strcasecmp(name, builtins[i].name))
			return ws_need(json_loads(builtins[i].text, 0, NULL));
	}
	return NULL;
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

/* A constant is a number, or an object with a "value" and a "source". */
static int decode_constant(struct ws_model *model, const struct ws_model_constant *constant,
			   const json_t *entry, struct ws_error *error)
{
	const json_t *number = json_is_object(entry) ? json_object_get(entry, "value") : entry;
	const json_t *source = json_object_get(entry, "source");
	const double value = json_number_value(number);
	void *member = (char *)model + constant->offset;

	if (!entry)
		return ws_fail(error, -EINVAL, "\"%s\" is missing from \"constants\"; it is %s",
			       constant->key, constant->meaning);
	if (!json_is_number(number) || value < constant->least || value > constant->most ||
	    (constant->whole && value != floor(value)))
		return ws_fail(error, -EINVAL, "\"%s\" must be a %snumber from %.10g to %.10g",
			       constant->key, constant->whole ? "whole " : "", constant->least,
			       constant->most);
	if (source && !json_is_string(source))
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
	const char *key;
	json_t *value;

	json_object_foreach((json_t *)file, key, value) {
		size_t i = 0;

		while (i < ARRAY_SIZE(keys) && strcmp(key, keys[i]) != 0)
			i++;
		if (i == ARRAY_SIZE(keys))
			return ws_fail(error, -EINVAL, "\"%.60s\" is not a key of a machine file%s",
				       key, find_constant(key) ? "; put it in \"constants\"" : "");
	}
	if (!json_is_object(json_object_get(file, "constants")))
		return ws_fail(error, -EINVAL, "\"constants\" must be an object");
	json_object_foreach(json_object_get(file, "constants"), key, value) {
		if (!find_constant(key))
			return ws_fail(error, -EINVAL, "\"%.60s\" is not one of the \"constants\"",
				       key);
	}
	return 0;
}

int ws_model_decode(struct ws_model *model, const json_t *file, struct ws_error *error)
{
	const json_t *description = json_object_get(file, "description");
	const json_t *format = json_object_get(file, "machine_format");
	const char *barrier = ws_json_string(file, "heavy_barrier") ?: "";
	const char *name = ws_json_string(file, "name") ?: "";
	int err;

	if (format && json_number_value(format) != MODEL_FORMAT)
		return ws_fail(error, -EINVAL, "\"machine_format\" must be %d", MODEL_FORMAT);
	err = check_keys(file, error);
	if (err)
		return err;
	if (!*name || strlen(name) > LONGEST_NAME)
		return ws_fail(error, -EINVAL, "\"name\" must be a string of 1 to %d bytes",
			       LONGEST_NAME);
	if (description && !json_is_string(description))
		return ws_fail(error, -EINVAL, "\"description\" must be a string");
	if (strcmp(barrier, "ipi") != 0 && strcmp(barrier, "membarrier") != 0)
		return ws_fail(error, -EINVAL,
			       "\"heavy_barrier\" must be \"ipi\" or \"membarrier\"");
	model->heavy_barrier = !strcmp(barrier, "ipi") ? WS_BARRIER_IPI : WS_BARRIER_MEMBARRIER;

	for (size_t i = 0; !err && i < ws_nr_model_constants; i++)
		err = decode_constant(model, &ws_model_constants[i],
				      json_object_get(json_object_get(file, "constants"),
						      ws_model_constants[i].key),
				      error);
	if (!err && ws_model_cpus(model) > WS_MODEL_MAX_CPUS)
		return ws_fail(error, -EINVAL,
			       "\"nodes\" times \"cores_per_node\" must be at most %d",
			       WS_MODEL_MAX_CPUS);
	return err;
}

/* Fill in what @file leaves out from its "base", and from that one's base in turn. */
static int apply_bases(json_t *file, struct ws_error *error)
{
	while (json_object_get(file, "base")) {
		json_t *base = parse_builtin(ws_json_string(file, "base"));

		if (!base)
			return ws_fail(error, -EINVAL, "\"base\" must name a built-in machine");
		/* A changed machine must not pass for the one on which it is based. */
		json_object_del(base, "name");
		json_object_del(base, "description");
		json_object_del(file, "base");
		json_object_update_missing(json_object_get(file, "constants"),
					   json_object_get(base, "constants"));
		json_object_update_missing(file, base);
		json_decref(base);
	}
	return 0;
}

static int refuse_missing(const char *name, const struct ws_error *error)
{
	char *names = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++)
		ws_append(&names, ", ", "%s", builtins[i].name);
	ws_note("--machine %s; give a machine file, or one of %s", error->text, names);
	free(names);
	return WS_EXIT_USAGE;
}

static int read_file(json_t **file, const char *path)
{
	struct ws_error error;
	json_error_t syntax;
	size_t size, skip;
	char *text;
	FILE *in;

	if (ws_input_open(&in, path, &error))
		return refuse_missing(path, &error);
	text = ws_need(calloc(1, LARGEST_FILE + 1));
	size = fread(text, 1, LARGEST_FILE + 1, in);
	ws_input_close(in);
	skip = strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ? 0 :
									 strlen(BYTE_ORDER_MARK);
	*file = size > LARGEST_FILE ?
			NULL :
			json_loadb(text + skip, size - skip, JSON_REJECT_DUPLICATES, &syntax);
	free(text);
	if (size > LARGEST_FILE)
		return ws_complain(WS_EXIT_USAGE, "%s: a machine file is at most 1 MiB", path);
	if (!*file)
		return ws_complain(WS_EXIT_USAGE, "%s:%d: a machine file is JSON in UTF-8, but: %s",
				   path, syntax.line, syntax.text);
	if (!json_is_object(*file))
		return ws_complain(WS_EXIT_USAGE, "%s: a machine file is a JSON object", path);
	return WS_EXIT_OK;
}

int ws_model_load(json_t **file, const char *name)
{
	struct ws_model model;
	struct ws_error error;
	int status = WS_EXIT_OK;

	*file = parse_builtin(name);
	if (!*file)
		status = read_file(file, name);
	if (!status && (apply_bases(*file, &error) || ws_model_decode(&model, *file, &error)))
		status = ws_complain(WS_EXIT_USAGE, "%s: %s", name, error.text);
	if (status) {
		json_decref(*file);
		*file = NULL;
	}
	return status;
}
