// SPDX-License-Identifier: GPL-2.0
/* How well simulated times agree with real ones. */
#include "stats/validation.h"

#include <math.h>

#include "stats/statistics.h"
#include "util/message.h"

double ws_undisturbed(double *times, size_t count)
{
	return count ? ws_sample_sort(times, count).values[count / 4] : NAN;
}

bool ws_clearly_beats(const struct ws_validation_case *winner,
		      const struct ws_validation_case *loser)
{
	return winner->workers == loser->workers && !strcmp(winner->workload, loser->workload) &&
	       loser->real_ns > WS_CLEAR_LEAD * winner->real_ns;
}

struct ws_validation_summary ws_summarize_validation(const struct ws_validation *validation)
{
	const struct ws_validation_case *end = validation->cases + validation->count;
	double *errors = ws_need(calloc(validation->count, sizeof(*errors)));
	struct ws_validation_summary summary = {};

	for (const struct ws_validation_case *at = validation->cases; at < end; at++) {
		const double ratio = at->simulated_ns / at->real_ns;

		errors[at - validation->cases] = fabs(ratio - 1);
		if (fmax(ratio, 1 / ratio) > summary.worst_factor) {
			summary.worst_factor = fmax(ratio, 1 / ratio);
			summary.worst = at;
		}
		for (const struct ws_validation_case *other = validation->cases; other < end;
		     other++) {
			if (!ws_clearly_beats(at, other))
				continue;
			summary.pairs++;
			summary.same_winner += at->simulated_ns < other->simulated_ns;
		}
	}
	summary.median_error = ws_median(ws_sample_sort(errors, validation->count));
	free(errors);
	return summary;
}
