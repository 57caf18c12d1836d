// SPDX-License-Identifier: GPL-2.0
/* Grouping runs by configuration, and finding the parameters that tell the groups apart. */
#include "stats/compare.h"
#include "util/real.h"

const char *ws_variant_get(const struct ws_variant *variant, const char *name)
{
	return json_string_value(json_object_get(variant->settings, name));
}

bool ws_variants_agree(const struct ws_variant *a, const struct ws_variant *b, json_t *names)
{
	ws_for_each_key(name, names) {
		const char *ours = ws_variant_get(a, name), *theirs = ws_variant_get(b, name);

		if (ours && theirs && strcmp(ours, theirs) != 0)
			return false;
	}
	return true;
}

const struct ws_variant *ws_find_twin(const struct ws_variants *set,
				      const struct ws_variant *variant, json_t *held,
				      const struct ws_setting *setting)
{
	json_object_del(held, setting->name);
	ws_for_each_variant(other, set)
		if (!strcmp(ws_variant_get(other, setting->name) ?: "0", setting->value) &&
		    ws_variants_agree(variant, other, held))
			return other;
	return NULL;
}

const char *ws_variant_label(const struct ws_variant *variant, json_t *names)
{
	char *label = NULL;

	ws_for_each_key(name, names)
		if (ws_variant_get(variant, name))
			ws_append(&label, " ", "%s=%s", name, ws_variant_get(variant, name));
	return ws_keep(label) ?: "";
}

struct ws_estimate ws_variant_speed_up(const struct ws_variant *variant)
{
	struct ws_estimate time = ws_estimate(ws_variant_sample(variant));
	double alone = ws_median(ws_variant_sample(variant->alone));

	return (struct ws_estimate){ alone / time.median, alone / time.high, alone / time.low };
}

static json_t *settings_of(const struct ws_outcome *run)
{
	static const char *const keys[] = { "model", "barrier", "step" };
	json_int_t copy = llround(json_number_value(json_object_get(run->json, "copy")));
	json_t *settings = ws_need(json_object());

	for (size_t i = 0; i < run->nr_settings; i++)
		json_object_set_new(settings, run->settings[i].name,
				    json_string(run->settings[i].value));
	json_object_set_new(settings, "backend", json_string(run->backend));
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (ws_outcome_get(run, keys[i]))
			json_object_set_new(settings, keys[i],
					    json_string(ws_outcome_get(run, keys[i])));
	if (run->record->graph_hash)
		json_object_set_new(settings, "graph",
				    json_sprintf("%016llx", run->record->graph_hash));
	if (copy)
		json_object_set_new(settings, "copy", json_sprintf("%lld", copy));
	return settings;
}

/* @index maps the text of a variant's settings to its index in @set. */
static void add_run(struct ws_variants *set, json_t *index, const struct ws_outcome *run)
{
	json_t *position = json_object_get(run->json, "variant");
	json_auto_t *settings = settings_of(run);
	char *key __free(free) = ws_need(json_dumps(settings, JSON_COMPACT | JSON_SORT_KEYS));
	struct ws_variant *variant;

	if (!json_object_get(index, key)) {
		set->at[set->count] = (struct ws_variant){
			.settings = json_incref(settings),
			.position = position ? (size_t)llround(json_number_value(position)) :
					       set->count,
		};
		json_object_set_new(index, key, json_integer(set->count++));
	}
	variant = &set->at[json_integer_value(json_object_get(index, key))];
	variant->runs = ws_grow_array(variant->runs, variant->nr_runs, sizeof(run));
	variant->runs[variant->nr_runs++] = run;
	variant->caveats |= ws_run_caveats(run) | ws_experiment_caveats(set->result);
}

static bool is_ok(const struct ws_outcome *run)
{
	return run->record->verdict == WS_VERDICT_OK;
}

struct ws_sample ws_variant_gather(double *values, const struct ws_variant *variant,
				   enum ws_metric metric, bool net)
{
	size_t count = 0;

	for (size_t i = 0; i < variant->nr_runs; i++) {
		const double kept = net ? 1 - ws_host_share(variant->runs[i]) : 1;

		values[count] = ws_metric(variant->runs[i], metric);
		if (metric == WS_METRIC_time)
			values[count] *= kept;
		else if (metric == WS_METRIC_throughput)
			values[count] /= kept;
		count += is_ok(variant->runs[i]) && isfinite(values[count]);
	}
	return ws_sample_sort(values, count);
}

static void measure(struct ws_variant *variant)
{
	struct ws_sample times;

	ws_for_each_metric(metric) {
		double *values = ws_need(calloc(variant->nr_runs, sizeof(*values)));

		variant->samples[metric] = ws_variant_gather(values, variant, metric, false);
	}
	times = variant->samples[WS_METRIC_time];
	for (size_t i = 0; i < variant->nr_runs; i++) {
		const struct ws_outcome *run = variant->runs[i];

		if (!is_ok(run)) {
			if (!variant->bad || run->record->verdict == WS_VERDICT_FAILED)
				variant->bad = run;
			continue;
		}
		variant->nr_disturbed += ws_disturbed(run);
		if (times.count &&
		    ws_metric(run, WS_METRIC_time) == times.values[(times.count - 1) / 2])
			variant->typical = run;
	}
}

static int compare_positions(const void *left, const void *right)
{
	const struct ws_variant *a = left, *b = right;

	return (a->position > b->position) - (a->position < b->position);
}

/* Count the variants that the axes found so far can tell apart. */
static size_t count_labels(const struct ws_variants *set)
{
	json_auto_t *seen = ws_need(json_object());

	ws_for_each_variant(variant, set)
		json_object_set(seen, ws_variant_label(variant, set->axes), json_true());
	return json_object_size(seen);
}

/*
 * Make @name an axis if it was @swept and varies, or if it separates two variants that no
 * earlier axis does. Otherwise it is a follower if it varies, and common if it does not.
 */
static void classify(struct ws_variants *set, const char *name, bool swept, size_t *nr_labels)
{
	json_t *value = NULL;
	bool varies = false;
	size_t before = *nr_labels;

	if (json_object_get(set->axes, name) || json_object_get(set->followers, name) ||
	    json_object_get(set->common, name))
		return;
	ws_for_each_variant(variant, set) {
		json_t *own = json_object_get(variant->settings, name);

		varies |= own && value && !json_equal(own, value);
		value = value ?: own;
	}
	if (!value)
		return;
	json_object_set(set->axes, name, json_true());
	*nr_labels = count_labels(set);
	if (*nr_labels > before || (swept && varies))
		return;
	json_object_del(set->axes, name);
	json_object_set(varies ? set->followers : set->common, name, value);
}

static void find_axes(struct ws_variants *set)
{
	json_t *experiment = json_object_get(set->result->json, "experiment");
	size_t nr_labels = 1, i;
	const char *name;
	json_t *value;

	if (ws_result_steps(set->result))
		classify(set, "step", true, &nr_labels);
	json_array_foreach(json_object_get(experiment, "sweep"), i, value)
		classify(set, json_string_value(json_object_get(value, "name")), true, &nr_labels);
	ws_for_each_variant(variant, set)
		json_object_foreach(variant->settings, name, value)
			classify(set, name, false, &nr_labels);
}

/*
 * Link each variant to its twin on one worker. The number of workers may have been set
 * directly, or through the list of CPUs.
 */
static void link_alone(struct ws_variants *set)
{
	static const char *const counts[] = { "workers", "cpus" };
	json_auto_t *names = ws_need(json_copy(set->axes));

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		json_object_del(names, counts[i]);
		ws_for_each_variant(variant, set) {
			if (ws_variant_workers(variant) == 1)
				variant->alone = variant;
			for (size_t j = 0; j < set->count && !variant->alone; j++)
				if (ws_variant_workers(&set->at[j]) == 1 &&
				    ws_variants_agree(variant, &set->at[j], names))
					variant->alone = &set->at[j];
		}
	}
}

void ws_variants_init(struct ws_variants *set, const struct ws_result *result)
{
	json_auto_t *index = ws_need(json_object());

	*set = (struct ws_variants){
		.result = result,
		.at = ws_need(calloc(result->nr_runs + 1, sizeof(*set->at))),
		.axes = ws_need(json_object()),
		.followers = ws_need(json_object()),
		.common = ws_need(json_object()),
	};
	for (size_t i = 0; i < result->nr_runs; i++)
		add_run(set, index, result->runs[i]);

	qsort(set->at, set->count, sizeof(*set->at), compare_positions);
	ws_for_each_variant(variant, set)
		measure(variant);
	find_axes(set);
	ws_for_each_variant(variant, set)
		variant->label = ws_variant_label(variant, set->axes);
	link_alone(set);
}

void ws_variants_free(struct ws_variants *set)
{
	ws_for_each_variant(variant, set) {
		json_decref(variant->settings);
		free(variant->runs);
		ws_for_each_metric(metric)
			free((void *)variant->samples[metric].values);
	}
	free(set->at);
	json_decref(set->axes);
	json_decref(set->followers);
	json_decref(set->common);
}
