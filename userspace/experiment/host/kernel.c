// SPDX-License-Identifier: GPL-2.0
/*
 * The hosted kernel as a child process. It has a process of its own for each of the guest's, and
 * those die with it, as it does with us.
 */
#include "experiment/host/host.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "engine/run.h"
#include "util/process.h"

static void choose_places(struct ws_hosted_kernel *kernel, const struct ws_topology *topology)
{
	for (u32 placed = 0, i = 0; placed < kernel->nr_cpus; i = (i + 1) % topology->nr_cpus) {
		if (!ws_cpu_set_has(&topology->reserved, topology->cpus[i].cpu))
			kernel->cpus[placed++].place = topology->cpus[i];
	}
}

/* Its consoles 3 and 4 are our two lines. dup() keeps them open across exec. */
static void become_kernel(char *const *command, u32 nr_cpus, int channel, int interrupt)
{
	struct ws_words line = {};

	ws_words_extend(&line, command);
	ws_words_add(&line, "ncpus=%u", nr_cpus);
	ws_words_add(&line, "con3=fd:%d,fd:%d", dup(channel), dup(channel));
	ws_words_add(&line, "con4=fd:%d,fd:%d", dup(interrupt), dup(interrupt));
	execv(line.words[0], line.words);
}

static struct ws_hosted_kernel *running;

/* The kernel has a session of its own, which the terminal's signals do not reach. */
/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): POSIX allows a handler to read the clock. */
static void stop_together(int signal_number)
{
	const int saved_errno = errno;
	const u64 stopped_ns = ws_now_ns();

	kill(running->pid, SIGSTOP);
	raise(SIGSTOP);
	mknodat(running->folder, WS_HOST_PAUSE_FILE, S_IFREG | 0600, 0);
	ws_atomic_add(&running->stopped_ns, ws_now_ns() - stopped_ns);
	kill(running->pid, SIGCONT);
	errno = saved_errno;
}

/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

int ws_hosted_kernel_start(struct ws_hosted_kernel *kernel, char *const *command, u32 nr_cpus,
			   int folder, const struct ws_topology *topology)
{
	const pid_t parent = getpid();
	int channel[2] = { -1, -1 }, interrupt[2] = { -1, -1 };

	*kernel = (struct ws_hosted_kernel){ .pid = -1, .folder = folder, .nr_cpus = nr_cpus };
	choose_places(kernel, topology);
	/* The kernel's orphans become our children, so that we can wait for them. */
	if (!prctl(PR_SET_CHILD_SUBREAPER, 1) &&
	    !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) &&
	    !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, interrupt))
		kernel->pid = fork();
	if (kernel->pid < 0)
		return ws_complain(WS_EXIT_UNABLE, "cannot start the kernel: %m");
	if (!kernel->pid) {
		if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent && !fchdir(folder))
			become_kernel(command, nr_cpus, channel[1], interrupt[1]);
		_exit(ws_complain(WS_EXIT_UNABLE, "cannot run %s: %m", command[0]));
	}
	close(channel[1]);
	close(interrupt[1]);
	kernel->channel = channel[0];
	kernel->interrupt = interrupt[0];
	running = kernel;
	signal(SIGTSTP, stop_together);
	return WS_EXIT_OK;
}

u64 ws_hosted_kernel_now_ns(const struct ws_hosted_kernel *kernel)
{
	/* Read the clock first, so that a stop in between cannot make a deadline seem past. */
	const u64 now_ns = ws_now_ns();

	return now_ns - READ_ONCE(kernel->stopped_ns);
}

static int pin_thread(struct ws_hosted_cpu *cpu, pid_t tid)
{
	struct ws_cpu_set set = {};

	cpu->tid = tid;
	ws_cpu_set_add(&set, cpu->place.cpu);
	if (sched_setaffinity(tid, sizeof(set), (const cpu_set_t *)&set))
		return ws_complain(WS_EXIT_UNABLE, "cannot pin the kernel to CPU %u: %m",
				   cpu->place.cpu);
	return WS_EXIT_OK;
}

/* The kernel starts its CPUs before any other thread, and procfs lists threads oldest first. */
int ws_hosted_kernel_pin(struct ws_hosted_kernel *kernel)
{
	const char *path = ws_phrase("/proc/%d/task", kernel->pid);
	DIR *threads = opendir(path);
	const struct dirent *entry;
	int status = WS_EXIT_OK;
	u32 count = 0;
	u64 tid;

	while (threads && !status && count < kernel->nr_cpus && (entry = readdir(threads))) {
		if (ws_parse_number(ws_span_of(entry->d_name), &tid))
			status = pin_thread(&kernel->cpus[count++], (pid_t)tid);
	}
	if (!status && count < kernel->nr_cpus)
		status = ws_complain(WS_EXIT_UNABLE, "%s has %u of the kernel's %u CPUs", path,
				     count, kernel->nr_cpus);
	if (threads)
		closedir(threads);
	return status;
}

void ws_hosted_kernel_end(struct ws_hosted_kernel *kernel)
{
	/* The kernel leads a process group, to which its processes belong. */
	kill(kernel->pid, SIGKILL);
	kill(-kernel->pid, SIGKILL);
	signal(SIGTSTP, SIG_DFL);
	close(kernel->channel);
	close(kernel->interrupt);
	while (wait(NULL) > 0 || errno == EINTR)
		;
}
