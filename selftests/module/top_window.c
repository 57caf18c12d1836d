// SPDX-License-Identifier: GPL-2.0
/* wsbench top on a terminal: 256 queues fit the window, and follow it when it grows. */
#include <kselftest_harness.h>
#include <pty.h>

/* Read lines until one starts with @label, and return its width; or 0 if top has ended. */
static size_t width_of(FILE *screen, const char *label)
{
	char line[256];

	while (fgets(line, sizeof(line), screen))
		if (!strncmp(line, label, strlen(label)))
			return strcspn(line, "\r\n");
	return 0;
}

FIXTURE(top){};

FIXTURE_SETUP(top)
{
	ASSERT_EQ(0, system("insmod \"$WS_MODULE\" autostart=0 workers=256 size=4 workload=fib:5"));
	ASSERT_EQ(0, system("echo arm > /sys/module/wsbench/control"));
}

FIXTURE_TEARDOWN(top)
{
	EXPECT_EQ(0, system("rmmod wsbench"));
}

TEST_F_TIMEOUT(top, follows_the_window, 110)
{
	struct winsize small = { .ws_row = 10, .ws_col = 50 },
		       large = { .ws_row = 24, .ws_col = 120 };
	int terminal, status;
	pid_t pid = forkpty(&terminal, NULL, NULL, &small);
	FILE *screen;

	ASSERT_LE(0, pid);
	if (!pid) {
		setenv("TERM", "xterm", 1);
		execlp("wsbench", "wsbench", "top", "-n", "20", NULL);
		_exit(127);
	}
	screen = fdopen(terminal, "r");
	EXPECT_EQ(45, width_of(screen, "192-255 "));
	EXPECT_EQ(0, ioctl(terminal, TIOCSWINSZ, &large));
	EXPECT_EQ(99, width_of(screen, "240-255 "));

	kill(pid, SIGINT);
	width_of(screen, "the end");
	EXPECT_EQ(pid, waitpid(pid, &status, 0));
	EXPECT_EQ(0, status);
	fclose(screen);
}

TEST_HARNESS_MAIN
