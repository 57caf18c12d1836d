// SPDX-License-Identifier: GPL-2.0
/*
 * A short soak in the module: each workload on each design, plainly and then at random.
 *
 * test-timeout: 600
 */
#include <kselftest.h>

#include "soak.h"

int main(void)
{
	struct ws_soak soak;

	ksft_print_header();
	ksft_set_plan(2);
	if (system("insmod \"$WS_MODULE\" autostart=0") || ws_soak_open(&soak, "kernel", true))
		ksft_exit_fail_msg("the module did not load\n");
	soak.plain = true;
	ksft_test_result(ws_soak_each_pair(&soak, 1), "every workload finishes on every design\n");
	soak.plain = false;
	ksft_test_result(ws_soak_each_pair(&soak, 1), "no task is lost or doubled\n");
	ws_soak_close(&soak);
	ksft_finished();
}
