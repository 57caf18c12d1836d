// SPDX-License-Identifier: GPL-2.0
/* The loaded module's last run, whoever started it. */
#include "backend/backend.h"
#include "experiment/last_run.h"

int ws_read_last_run(struct ws_result **result)
{
	struct ws_record *record = NULL;
	struct ws_backend *backend;
	int status;

	status = ws_backend_attach(&backend);
	if (status)
		return status;
	status = ws_backend_record(backend, &record);
	if (!status && !record)
		status = ws_complain(WS_EXIT_USAGE,
				     "the module has no run to show: try wsbench run");
	if (!status) {
		*result = ws_result_new();
		ws_result_add(*result, ws_backend_name(backend), record);
	}
	ws_record_free(record);
	ws_backend_close(backend);
	return status;
}
