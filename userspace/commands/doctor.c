// SPDX-License-Identifier: GPL-2.0
/* wsbench doctor: what this machine can do, and what will add noise. It changes nothing. */
#include "commands/table.h"
#include "view/reports.h"

static int doctor_command(const struct ws_args *args)
{
	ws_print_doctor();
	return WS_EXIT_OK;
}

const struct ws_command ws_doctor_command = {
	.name = "doctor",
	.summary = "say what this machine can do, and what adds noise",
	.run = doctor_command,
};
