// SPDX-License-Identifier: GPL-2.0
/* A short soak on the simulated machine: each workload on each design, plainly and at random. */
#include <kselftest_harness.h>

#include "soak.h"

FIXTURE(sim)
{
	struct ws_soak soak;
};

FIXTURE_SETUP(sim)
{
	ASSERT_EQ(0, ws_soak_open(&self->soak, "sim", true));
}

FIXTURE_TEARDOWN(sim)
{
	ws_soak_close(&self->soak);
}

TEST_F_TIMEOUT(sim, every_workload_finishes_on_every_design, 110)
{
	self->soak.plain = true;
	for (u64 seed = 0; seed < ws_soak_pairs(); seed++)
		ws_soak_run(&self->soak, seed);
	EXPECT_EQ(0, self->soak.failed);
}

TEST_F_TIMEOUT(sim, no_task_is_lost_or_doubled, 110)
{
	for (u64 seed = 0; seed < ws_soak_pairs(); seed++)
		ws_soak_run(&self->soak, seed);
	EXPECT_EQ(0, self->soak.failed);
}

TEST_HARNESS_MAIN
