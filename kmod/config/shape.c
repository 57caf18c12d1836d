// SPDX-License-Identifier: GPL-2.0
/* Reading and printing a workload's shape, all from its forms and keys. */
#include "config/config.h"

#define WS_FRACTION_DIGITS 9

static bool ws_parse_fraction(struct ws_span text, u64 *value)
{
	u64 unit = WS_FRACTION_ONE;
	size_t at = 0;

	*value = 0;
	if (at < text.length && isdigit(text.at[at]))
		*value = (text.at[at++] - '0') * unit;
	if (at == text.length)
		return at;
	if (text.at[at++] != '.' || at == text.length)
		return false;
	for (; at < text.length; at++) {
		unit /= 10;
		if (!isdigit(text.at[at]) || (!unit && text.at[at] != '0'))
			return false;
		*value += (text.at[at] - '0') * unit;
	}
	return true;
}

static void ws_fraction_print(u64 value, struct ws_text *text)
{
	u64 rest = value % WS_FRACTION_ONE;
	int digits = WS_FRACTION_DIGITS;

	ws_text_printf(text, "%llu", value / WS_FRACTION_ONE);
	if (!rest)
		return;
	for (; !(rest % 10); rest /= 10)
		digits--;
	ws_text_printf(text, ".%0*llu", digits, rest);
}

void ws_value_print(const struct ws_key *key, u64 value, struct ws_text *text)
{
	if (key->kind == WS_VALUE_COUNT)
		ws_text_count(text, value);
	else if (key->kind == WS_VALUE_FRACTION)
		ws_fraction_print(value, text);
	else
		ws_text_printf(text, "%llu", value);
}

static void ws_name_print(const struct ws_workload *workload, const struct ws_form *form,
			  struct ws_text *text)
{
	ws_text_printf(text, "%s", workload->name);
	if (form->name)
		ws_text_printf(text, ":%s", form->name);
}

void ws_form_print(const struct ws_workload *workload, const struct ws_form *form,
		   struct ws_text *text)
{
	ws_name_print(workload, form, text);
	if (form->arg.name)
		ws_text_printf(text, ":%s", form->arg.name);
}

static int ws_refuse_form(const struct ws_workload *workload, struct ws_text *why)
{
	ws_text_printf(why, "must be ");
	for (u32 i = 0; i < workload->nr_forms; i++) {
		ws_text_printf(why, "%s", ws_joint(i, workload->nr_forms));
		ws_form_print(workload, &workload->forms[i], why);
	}
	return -EINVAL;
}

static int ws_refuse_key(const struct ws_workload *workload, const struct ws_form *form,
			 struct ws_text *why)
{
	if (!form->nr_keys)
		return ws_refuse_form(workload, why);
	ws_form_print(workload, form, why);
	ws_text_printf(why, " may be followed only by ");
	for (u32 i = 0; i < form->nr_keys; i++)
		ws_text_printf(why, "%s:%s=", ws_joint(i, form->nr_keys), form->keys[i].name);
	return -EINVAL;
}

static int ws_refuse_value(const struct ws_key *key, struct ws_text *why)
{
	ws_text_printf(why, "%s must be from ", key->name);
	ws_value_print(key, key->min, why);
	ws_text_printf(why, " to ");
	ws_value_print(key, key->max, why);
	if (key->kind == WS_VALUE_FRACTION)
		ws_text_printf(why, ", with at most %d decimals", WS_FRACTION_DIGITS);
	return -EINVAL;
}

static int ws_read_value(const struct ws_key *key, struct ws_span text, u64 *value,
			 struct ws_text *why)
{
	bool parsed;

	if (key->kind == WS_VALUE_COUNT)
		parsed = ws_parse_count(text, value);
	else if (key->kind == WS_VALUE_FRACTION)
		parsed = ws_parse_fraction(text, value);
	else
		parsed = ws_parse_number(text, value);
	return parsed && *value >= key->min && *value <= key->max ? 0 : ws_refuse_value(key, why);
}

/* If the piece before the next colon is @word, cut it from @rest. */
static bool ws_take_word(struct ws_span *rest, const char *word)
{
	struct ws_span after = *rest, piece;

	if (!word || !ws_span_next(&after, ':', &piece) || !ws_span_is(piece, word))
		return false;
	*rest = after;
	return true;
}

static int ws_read_name(struct ws_shape *shape, struct ws_span *rest, struct ws_text *why)
{
	for (shape->workload = 0; shape->workload < WS_NR_WORKLOADS; shape->workload++) {
		if (ws_take_word(rest, ws_workload_of(shape)->name))
			return 0;
	}
	ws_text_printf(why, "must be ");
	for (u32 i = 0; i < WS_NR_WORKLOADS; i++)
		ws_text_printf(why, "%s%s", ws_joint(i, WS_NR_WORKLOADS), ws_workloads[i]->name);
	return -EINVAL;
}

/* Only a workload's first form may be without a name. */
static int ws_read_form(struct ws_shape *shape, struct ws_span *rest, struct ws_text *why)
{
	const struct ws_workload *workload = ws_workload_of(shape);

	for (shape->form = 0; shape->form < workload->nr_forms; shape->form++) {
		if (ws_take_word(rest, workload->forms[shape->form].name))
			return 0;
	}
	shape->form = 0;
	return workload->forms[0].name ? ws_refuse_form(workload, why) : 0;
}

static int ws_read_arg(struct ws_shape *shape, struct ws_span *rest, struct ws_text *why)
{
	const struct ws_workload *workload = ws_workload_of(shape);
	const struct ws_form *form = &workload->forms[shape->form];
	struct ws_span text;

	if (!form->arg.name)
		return 0;
	if (ws_span_next(rest, ':', &text) && !memchr(text.at, '=', text.length))
		return ws_read_value(&form->arg, text, &shape->arg, why);
	ws_text_printf(why, "write ");
	ws_form_print(workload, form, why);
	ws_text_printf(why, "; ");
	return ws_refuse_value(&form->arg, why);
}

static int ws_read_keys(struct ws_shape *shape, struct ws_span *rest, struct ws_text *why)
{
	const struct ws_workload *workload = ws_workload_of(shape);
	const struct ws_form *form = &workload->forms[shape->form];
	struct ws_span name, value;
	u32 given = 0;

	for (u32 i = 0; i < form->nr_keys; i++)
		shape->key[i] = form->keys[i].fallback;
	while (ws_span_next(rest, ':', &value)) {
		u32 i = 0;

		ws_span_next(&value, '=', &name);
		while (i < form->nr_keys && !ws_span_is(name, form->keys[i].name))
			i++;
		if (!value.at || i == form->nr_keys)
			return ws_refuse_key(workload, form, why);
		if (given & BIT(i)) {
			ws_text_printf(why, "give %s only once", form->keys[i].name);
			return -EINVAL;
		}
		given |= BIT(i);
		if (ws_read_value(&form->keys[i], value, &shape->key[i], why))
			return -EINVAL;
	}
	return 0;
}

int ws_shape_parse(struct ws_shape *shape, struct ws_span text, struct ws_error *error)
{
	struct ws_shape parsed = {};
	struct ws_text why = ws_text_in(error->text, sizeof(error->text));

	if (ws_read_name(&parsed, &text, &why) || ws_read_form(&parsed, &text, &why) ||
	    ws_read_arg(&parsed, &text, &why) || ws_read_keys(&parsed, &text, &why))
		return -EINVAL;
	*shape = parsed;
	return 0;
}

void ws_shape_print(const struct ws_shape *shape, struct ws_text *text)
{
	const struct ws_workload *workload = ws_workload_of(shape);
	const struct ws_form *form = &workload->forms[shape->form];

	ws_name_print(workload, form, text);
	if (form->arg.name) {
		ws_text_printf(text, ":");
		ws_value_print(&form->arg, shape->arg, text);
	}
	for (u32 i = 0; i < form->nr_keys; i++) {
		if (shape->key[i] == form->keys[i].fallback)
			continue;
		ws_text_printf(text, ":%s=", form->keys[i].name);
		ws_value_print(&form->keys[i], shape->key[i], text);
	}
}
