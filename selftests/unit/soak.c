// SPDX-License-Identifier: GPL-2.0
/* A short soak on user threads: each workload on each design, plainly and then at random. */
#include <kselftest_harness.h>

#include "faults.h"
#include "soak.h"

FIXTURE(user)
{
	struct ws_soak soak;
};

FIXTURE_SETUP(user)
{
	ASSERT_EQ(0, ws_soak_open(&self->soak, "user", true));
}

FIXTURE_TEARDOWN(user)
{
	ws_soak_close(&self->soak);
	EXPECT_EQ(0, ws_held_bytes());
	EXPECT_EQ(0, ws_held_threads());
}

TEST_F_TIMEOUT(user, every_workload_finishes_on_every_design, 110)
{
	self->soak.plain = true;
	for (u64 seed = 0; seed < ws_soak_pairs(); seed++)
		ws_soak_run(&self->soak, seed);
	EXPECT_EQ(0, self->soak.failed);
}

TEST_F_TIMEOUT(user, no_task_is_lost_or_doubled, 110)
{
	for (u64 seed = 0; seed < 3 * ws_soak_pairs(); seed++)
		ws_soak_run(&self->soak, seed);
	EXPECT_EQ(0, self->soak.failed);
}

TEST_HARNESS_MAIN
