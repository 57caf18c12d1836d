// SPDX-License-Identifier: GPL-2.0
/* Figures as people read them. */
#include "view/table.h"

const char *ws_format_count(u64 count)
{
	char digits[24], text[32] = "", *at = text;
	int length;

	if (count == WS_UNKNOWN)
		return "n/a";
	length = snprintf(digits, sizeof(digits), "%llu", count);
	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*at++ = ',';
		*at++ = digits[i];
	}
	return ws_phrase("%s", text);
}

/* @units ends with NULL. A whole number of the first unit needs no decimals. */
static const char *in_units(double value, double step, const char *const *units)
{
	bool whole = value == floor(value);
	int decimals;

	if (!isfinite(value))
		return "n/a";
	for (; fabs(value) >= 999.5 && units[1]; units++) {
		value /= step;
		whole = false;
	}
	if (whole || fabs(value) >= 99.95)
		decimals = 0;
	else
		decimals = fabs(value) >= 9.995 ? 1 : 2;

	if (!whole && fabs(value) < 0.9995)
		return ws_phrase("%#.3g%s", value, *units);
	return ws_phrase("%.*f%s", decimals, value, *units);
}

const char *ws_format_time(double ns)
{
	static const char *const units[] = { " ns", " us", " ms", " s", NULL };

	return in_units(ns, 1000, units);
}

const char *ws_format_scaled(double value)
{
	static const char *const units[] = { "", "k", "M", "G", "T", "P", NULL };

	return in_units(value, 1000, units);
}

const char *ws_format_bytes(double bytes)
{
	static const char *const units[] = { " B", " KiB", " MiB", " GiB", " TiB", NULL };

	return in_units(bytes, 1024, units);
}

const char *ws_format_share(double fraction)
{
	double percent = 100 * fraction;

	if (!isfinite(percent))
		return "n/a";
	if (percent == 0)
		return "0%";
	if (percent > 0 && percent < 0.01)
		return "<0.01%";
	return ws_phrase("%.*f%%", fabs(percent) < 0.995 ? 2 : 1, percent);
}

const char *ws_format_metric(enum ws_metric metric, double value)
{
	if (ws_metric_is_time(metric))
		return ws_format_time(value);
	if (ws_metrics[metric].unit == WS_UNIT_BYTES)
		return ws_format_bytes(value);
	if (ws_metrics[metric].unit == WS_UNIT_SHARE)
		return ws_format_share(value);
	return ws_format_scaled(value);
}
