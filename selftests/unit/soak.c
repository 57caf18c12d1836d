// SPDX-License-Identifier: GPL-2.0
/* A short soak on user threads and in the simulator: each workload on each design. */
#include <kselftest_harness.h>

#include "faults.h"
#include "soak.h"

FIXTURE(soak)
{
	struct ws_soak soak;
};

FIXTURE_VARIANT(soak)
{
	const char *backend;
	u32 random_passes;
};

FIXTURE_VARIANT_ADD(soak, user){ "user", 3 };
FIXTURE_VARIANT_ADD(soak, sim){ "sim", 1 };

FIXTURE_SETUP(soak)
{
	ASSERT_EQ(0, ws_soak_open(&self->soak, variant->backend, true));
}

FIXTURE_TEARDOWN(soak)
{
	ws_soak_close(&self->soak);
	EXPECT_EQ(0, ws_held_bytes());
	EXPECT_EQ(0, ws_held_threads());
}

TEST_F_TIMEOUT(soak, every_workload_finishes_on_every_design, 110)
{
	self->soak.plain = true;
	EXPECT_TRUE(ws_soak_each_pair(&self->soak, 1));
}

TEST_F_TIMEOUT(soak, no_task_is_lost_or_doubled, 110)
{
	EXPECT_TRUE(ws_soak_each_pair(&self->soak, variant->random_passes));
}

TEST_HARNESS_MAIN
