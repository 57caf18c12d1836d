// SPDX-License-Identifier: GPL-2.0
/* The letters between the hosted kernel and its host, and the guest's side of sending them. */
#include "util/exchange.h"

#include <fcntl.h>
#include <sys/file.h>

#include "util/file.h"
#include "util/process.h"

#define CHANNEL "/etc/vm/channel"

bool ws_letter_write(const char *folder, const char *name, const char *suffix, u64 code,
		     struct ws_span data, struct ws_span notes)
{
	const struct ws_letter head = { code, notes.length, data.length };
	char *path __free(free) = ws_sprintf("%s/%s.%s", folder, name, suffix);
	const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return false;
	if (ws_write_all(fd, &head, sizeof(head)) && ws_write_all(fd, data.at, data.length) &&
	    ws_write_all(fd, notes.at, notes.length))
		return !close(fd);
	close(fd);
	return false;
}

struct ws_letter *ws_letter_take(const char *folder, const char *name, const char *suffix)
{
	char *path __free(free) = ws_sprintf("%s/%s.%s", folder, name, suffix);
	size_t size = 0;
	struct ws_letter *letter = (struct ws_letter *)ws_read_file(path, &size);

	unlink(path);
	if (letter && size >= sizeof(*letter) &&
	    size == sizeof(*letter) + letter->size + letter->notes_size)
		return letter;
	free(letter);
	return NULL;
}

bool ws_exchange_read_line(int fd, char *line, size_t size)
{
	size_t length = 0;
	char byte;

	while (TEMP_FAILURE_RETRY(read(fd, &byte, 1)) == 1) {
		if (byte == '\n') {
			line[length] = '\0';
			return true;
		}
		if (length + 1 < size)
			line[length++] = byte;
	}
	return false;
}

bool ws_hosted(void)
{
	return !access(CHANNEL, F_OK);
}

const struct ws_hosted_cpu *ws_hosted_cpu(u32 cpu)
{
	static struct ws_hosted_cpu *cpus;
	static size_t size;

	if (!cpus)
		cpus = (struct ws_hosted_cpu *)ws_read_file(WS_EXCHANGE_COPIES WS_EXCHANGE_CPUS,
							    &size);
	if (!cpus || cpu >= size / sizeof(*cpus))
		exit(ws_complain(WS_EXIT_UNABLE, "the host has not described CPU %u", cpu));
	return &cpus[cpu];
}

/* Wait for the line @name. Any other answers a tool that was killed before it could read it. */
static bool await_reply(int channel, const char *name)
{
	bool stopping = false;
	char line[32] = "";

	while (strcmp(line, name) != 0) {
		if (!stopping && (!ws_sleep_on(channel, WS_FOREVER, true) || ws_interrupted()))
			stopping = dprintf(channel, "stop\n") > 0;
		if (!ws_exchange_read_line(channel, line, sizeof(line)))
			return false;
	}
	return true;
}

int ws_ask_host(enum ws_request request, struct ws_span data, struct ws_letter **reply)
{
	const int channel __free(close) = open(CHANNEL, O_RDWR | O_NOCTTY | O_CLOEXEC);
	struct ws_letter *letter = NULL;
	char name[32];
	int status;

	if (channel < 0 || TEMP_FAILURE_RETRY(flock(channel, LOCK_EX)))
		return ws_complain(WS_EXIT_UNABLE, "cannot reach the host: %m");
	snprintf(name, sizeof(name), "%llu", ws_now_ns());
	if (ws_letter_write(WS_EXCHANGE, name, "request", request, data, (struct ws_span){}) &&
	    dprintf(channel, "%s\n", name) > 0 && await_reply(channel, name))
		letter = ws_letter_take(WS_EXCHANGE, name, "reply");
	status = letter ? (int)letter->code :
			  ws_complain(WS_EXIT_UNABLE, "the host did not answer: %m");
	if (letter)
		fwrite(letter->data + letter->size, 1, letter->notes_size, stderr);
	if (reply)
		*reply = letter;
	else
		free(letter);
	return status;
}
