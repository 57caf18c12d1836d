// SPDX-License-Identifier: GPL-2.0
/* wsbench doctor: what this machine can do, and what will add noise. It changes nothing. */
#include "commands/table.h"
#include "view/doctor.h"

static int doctor_command(const struct ws_args *args)
{
	int status = ws_args_expect(args, 0, 0);

	if (!status)
		ws_print_doctor();
	return status;
}

static const struct ws_usage usage = {
	.name = "doctor",
	.summary = "say what this machine can do, and what adds noise",
};

const struct ws_command ws_doctor_command = {
	.usage = &usage,
	.run = doctor_command,
};
