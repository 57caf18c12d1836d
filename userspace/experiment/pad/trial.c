// SPDX-License-Identifier: GPL-2.0
/* Choosing CPUs for the padding experiment, and analysing its timings. */
#include <math.h>

#include "experiment/pad/pad.h"

/*
 * The noise is never taken to be less than this, because the alignment of code and data
 * alone can move a time by as much.
 */
#define LEAST_NOISE 0.01

/* Drift is measured over stretches of this many rounds, which take about four seconds. */
#define STRETCH 20

const unsigned int ws_arm_pads[WS_NR_ARMS] = { 0, 64, 128, 256, 256 };

static double median_of(const struct ws_trial *trial, enum ws_arm arm)
{
	double values[WS_MAX_TRIAL_ROUNDS];

	memcpy(values, trial->ns[arm], trial->rounds * sizeof(*values));
	return ws_median(ws_sample_sort(values, trial->rounds));
}

/* Estimate @arm's time over @base's, from the @count rounds that start at @first. */
static struct ws_estimate ratio_in(const struct ws_trial *trial, enum ws_arm arm, enum ws_arm base,
				   size_t first, size_t count)
{
	double ratios[WS_MAX_TRIAL_ROUNDS];

	for (size_t i = 0; i < count; i++)
		ratios[i] = trial->ns[arm][first + i] / trial->ns[base][first + i];
	return ws_estimate(ws_sample_sort(ratios, count));
}

static struct ws_estimate ratio_of(const struct ws_trial *trial, enum ws_arm arm, enum ws_arm base)
{
	return ratio_in(trial, arm, base, 0, trial->rounds);
}

/* How far the ratio in any stretch of rounds strays from that of the whole trial. */
static double drift_of(const struct ws_trial *trial, enum ws_arm arm, enum ws_arm base)
{
	double whole = ratio_of(trial, arm, base).median, drift = 0;

	for (size_t first = 0; first + STRETCH <= trial->rounds; first += STRETCH) {
		double part = ratio_in(trial, arm, base, first, STRETCH).median;

		drift = fmax(drift, fmax(part / whole, whole / part) - 1);
	}
	return drift;
}

/*
 * The difference between the twins measures random noise. It misses a padding that gains on
 * another for some seconds and then loses, as when a hypervisor moves the CPUs, so the drift
 * counts as noise too.
 */
static double noise_of(const struct ws_trial *trial)
{
	struct ws_estimate twins = ratio_of(trial, WS_TWIN, WS_PAD_256);
	double noise = fmax(fmax(twins.high - 1, 1 / twins.low - 1), LEAST_NOISE);

	if (isnan(twins.low))
		return NAN;
	for (enum ws_arm arm = WS_PAD_128; arm < WS_TWIN; arm++)
		for (enum ws_arm base = WS_PAD_64; base < arm; base++)
			noise = fmax(noise, drift_of(trial, arm, base));
	return noise;
}

void ws_trial_analyze(const struct ws_trial *trial, struct ws_pad_finding *finding)
{
	struct ws_estimate ratio;
	enum ws_arm arm;

	finding->noise = noise_of(trial);
	for (arm = 0; arm < WS_NR_ARMS; arm++)
		finding->median_ns[arm] = median_of(trial, arm);

	finding->best = WS_PAD_64;
	for (arm = WS_PAD_128; arm < WS_TWIN; arm++)
		if (ratio_of(trial, arm, finding->best).median < 1)
			finding->best = arm;

	/*
	 * The best of three arms is partly the luckiest. To allow for that, an arm counts as
	 * slower only if it loses by more than the noise.
	 */
	for (arm = 0; arm < WS_TWIN; arm++) {
		ratio = ratio_of(trial, arm, finding->best);
		finding->ratio[arm] = ratio.median;
		finding->slower[arm] = ratio.low > 1 + finding->noise;
	}
	ratio = ratio_of(trial, finding->best, WS_PACKED);
	finding->packed_wins = ratio.low > 1 + finding->noise;
}

double ws_worst_noise(const struct ws_pad_finding *findings, size_t count)
{
	double noise = 0;

	for (size_t i = 0; i < count; i++) {
		if (isnan(findings[i].noise))
			return NAN;
		noise = fmax(noise, findings[i].noise);
	}
	return noise;
}

enum ws_arm ws_recommend(const struct ws_pad_finding *findings, size_t count)
{
	double loss[WS_TWIN] = {};
	enum ws_arm arm, least = WS_PAD_64;
	double noise = ws_worst_noise(findings, count);

	if (isnan(noise) || noise > WS_MOST_NOISE)
		return WS_NR_ARMS;
	for (size_t i = 0; i < count; i++)
		for (arm = 0; arm < WS_TWIN; arm++)
			if (findings[i].slower[arm])
				loss[arm] = fmax(loss[arm], findings[i].ratio[arm]);
	if (!loss[WS_PACKED])
		return WS_NR_ARMS;

	/* If every padding is slower in some case, choose the one that loses least. */
	for (arm = WS_PAD_128; arm < WS_TWIN; arm++)
		if (loss[arm] < loss[least])
			least = arm;
	return least;
}

/* Search from the highest CPU down, because CPU 0 tends to take the interrupts. */
bool ws_pick_pair(const struct ws_topology *topology, enum ws_distance distance, u32 pair[2])
{
	for (u32 high = topology->nr_cpus; high--;) {
		for (u32 low = high; low--;) {
			if (ws_distance(&topology->cpus[low], &topology->cpus[high]) != distance)
				continue;
			pair[0] = topology->cpus[low].cpu;
			pair[1] = topology->cpus[high].cpu;
			return true;
		}
	}
	return false;
}
