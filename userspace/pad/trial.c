// SPDX-License-Identifier: GPL-2.0
/* Choosing CPUs for the padding experiment, and judging its timings. */
#include <math.h>

#include "pad/trial.h"

/* Even where the twins agree better, code and data alignment alone move a time this much. */
#define LEAST_NOISE 0.01

const unsigned int ws_arm_pads[WS_NR_ARMS] = { 0, 64, 128, 256, 256 };

static double median_of(const struct ws_trial *trial, enum ws_arm arm)
{
	double values[WS_MAX_TRIAL_ROUNDS];

	memcpy(values, trial->ns[arm], trial->rounds * sizeof(*values));
	return ws_median(ws_sample_sort(values, trial->rounds));
}

static struct ws_estimate ratio_of(const struct ws_trial *trial, enum ws_arm arm, enum ws_arm base)
{
	double ratios[WS_MAX_TRIAL_ROUNDS];
	size_t i;

	for (i = 0; i < trial->rounds; i++)
		ratios[i] = trial->ns[arm][i] / trial->ns[base][i];
	return ws_estimate(ws_sample_sort(ratios, trial->rounds));
}

void ws_trial_judge(const struct ws_trial *trial, struct ws_finding *finding)
{
	struct ws_estimate ratio = ratio_of(trial, WS_TWIN, WS_PAD_256);
	enum ws_arm arm;

	finding->noise = isnan(ratio.low) ?
				 NAN :
				 fmax(fmax(ratio.high - 1, 1 / ratio.low - 1), LEAST_NOISE);
	for (arm = 0; arm < WS_NR_ARMS; arm++)
		finding->median_ns[arm] = median_of(trial, arm);

	finding->best = WS_PACKED;
	for (arm = WS_PAD_64; arm < WS_TWIN; arm++)
		if (ratio_of(trial, arm, finding->best).median < 1)
			finding->best = arm;

	/* The best of four is flattered by luck. Asking for more than the noise allows for that. */
	for (arm = 0; arm < WS_TWIN; arm++) {
		ratio = ratio_of(trial, arm, finding->best);
		finding->ratio[arm] = ratio.median;
		finding->slower[arm] = ratio.low > 1 + finding->noise;
	}
}

enum ws_arm ws_recommend(const struct ws_finding *findings, size_t count)
{
	double loss[WS_TWIN] = {};
	enum ws_arm arm, least = WS_PAD_64;
	size_t i;

	for (i = 0; i < count; i++)
		for (arm = 0; arm < WS_TWIN; arm++)
			if (findings[i].slower[arm])
				loss[arm] = fmax(loss[arm], findings[i].ratio[arm]);
	if (!loss[WS_PACKED])
		return WS_NR_ARMS;

	/* Should the cases disagree so that every padding loses one, take the least loss. */
	for (arm = WS_PAD_128; arm < WS_TWIN; arm++)
		if (loss[arm] < loss[least])
			least = arm;
	return least;
}

/* From the top down, since CPU 0 tends to take the interrupts. */
bool ws_pick_pair(const struct ws_topology *topology, enum ws_distance distance, u32 pair[2])
{
	u32 high, low;

	for (high = topology->nr_cpus; high--;) {
		for (low = high; low--;) {
			if (ws_distance(&topology->cpus[low], &topology->cpus[high]) != distance)
				continue;
			pair[0] = topology->cpus[low].cpu;
			pair[1] = topology->cpus[high].cpu;
			return true;
		}
	}
	return false;
}
