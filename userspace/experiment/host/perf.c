// SPDX-License-Identifier: GPL-2.0
/* The host's end of the socket that kmod/linux/hosted_window.c describes. */
#include "experiment/host/host.h"

#include <argz.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "engine/run.h"

/* A socket's name must be short, so it goes through the folder's descriptor. */
static int listen_for_windows(struct ws_host_perf *perf)
{
	struct sockaddr_un address = { AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path),
		 "/proc/self/fd/%d/" WS_HOST_WINDOW_SOCKET, perf->folder);
	perf->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	perf->socket = perf->listener;
	if (perf->listener >= 0 &&
	    !bind(perf->listener, (const struct sockaddr *)&address, sizeof(address)) &&
	    !listen(perf->listener, 1))
		return WS_EXIT_OK;
	return ws_complain(WS_EXIT_UNABLE, "the host cannot listen for the module: %m");
}

static void stop_listening(struct ws_host_perf *perf)
{
	if (perf->socket != perf->listener)
		close(perf->socket);
	close(perf->listener);
	unlinkat(perf->folder, WS_HOST_WINDOW_SOCKET, 0);
	perf->socket = -1;
}

int ws_host_perf_start(struct ws_host_perf *perf, const struct ws_letter *request)
{
	char **words __free(free) = ws_need(calloc(request->size + 1, sizeof(*words)));
	int status;

	argz_extract(request->data, request->size, words);
	/* A tool that was killed has left its perf running. */
	ws_host_perf_finish(perf);
	perf->missed = false;
	perf->child = (struct ws_perf){ ws_phrase("%s", words[1]), strtoull(words[0], NULL, 10) };
	status = listen_for_windows(perf) ?: ws_perf_start(&perf->child, words[2], words + 3);
	if (status)
		stop_listening(perf);
	return status;
}

void ws_host_perf_follow(struct ws_host_perf *perf)
{
	const bool opens = perf->socket == perf->listener;
	const int module = opens ? accept4(perf->listener, NULL, NULL, SOCK_CLOEXEC) : perf->socket;

	if (module < 0)
		return;
	perf->missed |= !ws_perf_tell(&perf->child, opens ? "enable" : "disable");
	send(module, "", 1, MSG_NOSIGNAL);
	if (!opens)
		close(module);
	perf->socket = opens ? module : perf->listener;
}

int ws_host_perf_finish(struct ws_host_perf *perf)
{
	int status;

	if (perf->socket < 0)
		return WS_EXIT_OK;
	status = ws_perf_finish(&perf->child);
	stop_listening(perf);
	if (!status && perf->missed)
		return ws_complain(WS_EXIT_UNABLE, "perf ended before the run did");
	return status;
}
