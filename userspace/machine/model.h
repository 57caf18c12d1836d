/* SPDX-License-Identifier: GPL-2.0 */
/* Machine files, which describe a simulated machine. docs/simulation.md gives their format. */
#ifndef WS_MACHINE_MODEL_H
#define WS_MACHINE_MODEL_H

#include <jansson.h>

#include "base/text.h"
#include "sim/model.h"

#define WS_DEFAULT_MODEL "epyc-milan"

/* A key of a machine file's "constants". */
struct ws_model_constant {
	const char *key;
	const char *meaning;
	double least;
	double most;
	size_t offset; /* in struct ws_model */
	bool whole;
};

extern const struct ws_model_constant ws_model_constants[];
extern const size_t ws_nr_model_constants;

/*
 * Read the built-in machine or the file of this @name. *@file is then a new object that
 * lists every constant, those of its "base" included. Returns an exit status.
 */
int ws_model_load(json_t **file, const char *name);

bool ws_model_is_built_in(const char *name);

/* The same as ws_model_load() from memory. It prints nothing, and returns 0 or a negative errno. */
int __must_check ws_model_parse(json_t **file, const char *text, size_t size,
				struct ws_error *error);

/* Give @file the default machine's values for the constants that format 1 need not have. */
void ws_model_complete(json_t *file);

/* Warn of those that it was given. */
void ws_model_note_borrowed(const json_t *file);

/* An @entry of "constants" is a number, or an object with a "value" and a "source". */
static inline const json_t *ws_model_number(const json_t *entry)
{
	return json_is_object(entry) ? json_object_get(entry, "value") : entry;
}

/* Check such an object, and take its values. The message names the key at fault. */
int __must_check ws_model_decode(struct ws_model *model, const json_t *file,
				 struct ws_error *error);

/* Set a constant in such an object. It is moved into its range if it lies outside. */
void ws_model_set(json_t *file, const char *key, double value, const char *source);

#endif
