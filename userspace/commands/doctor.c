// SPDX-License-Identifier: GPL-2.0
/* wsbench doctor: what this machine can do, and what will add noise. It changes nothing. */
#include <sched.h>

#include "backend/module.h"
#include "commands/table.h"
#include "machine/machine.h"
#include "record/record.h"
#include "util/json.h"
#include "util/linkage.h"
#include "view/table.h"

#define finding(label, ...) ws_print_field(stdout, label, __VA_ARGS__)

static const char *text_of(const json_t *machine, const char *key)
{
	return ws_json_string(machine, key) ?: "unknown";
}

static long long number_of(const json_t *machine, const char *key)
{
	return json_integer_value(json_object_get(machine, key));
}

static void show_machine(const json_t *machine)
{
	finding("cpu", "%s (%s)", text_of(machine, "cpu"), text_of(machine, "architecture"));
	finding("topology", "CPUs %lld, cores %lld, last-level caches %lld, nodes %lld, memory %s",
		number_of(machine, "cpus"), number_of(machine, "cores"),
		number_of(machine, "caches"), number_of(machine, "nodes"),
		ws_format_bytes(number_of(machine, "memory_bytes")));
	finding("kernel", "%s; preemption %s; mitigations %s; governor %s",
		text_of(machine, "kernel"), text_of(machine, "preemption"),
		text_of(machine, "mitigations"), ws_json_string(machine, "governor") ?: "none");
	finding("wsbench", "%s, built with %s", text_of(machine, "wsbench"),
		text_of(machine, "compiler"));
}

static void show_module(void)
{
	const char *rule = ws_module_signature_rule();
	struct ws_error error;
	const char *path;

	if (!ws_module_loaded()) {
		if (ws_module_check_load(&path, &error))
			finding("module", "cannot load: %s", error.text);
		else
			finding("module", "not loaded; --backend kernel loads %s", path);
		if (rule)
			finding("", "it must be signed: %s", rule);
	} else if (ws_module_check_access(&error)) {
		finding("module", "loaded, but: %s", error.text);
	} else {
		finding("module", "loaded; its state is %s",
			ws_keep(ws_module_status("state")) ?: "unknown");
	}
}

static void show_user_threads(const json_t *machine)
{
	struct ws_topology allowed;

	if (ws_machine_topology(&allowed, true))
		return;
	finding("user", "user threads use %u of %lld CPUs by default; %s",
		allowed.nr_cpus - ws_cpu_set_count(&allowed.reserved), number_of(machine, "cpus"),
		ws_heavy_barrier_usable() ?
			"membarrier works" :
			"without membarrier, deque=split pays for a fence on each pop");
	free((void *)allowed.cpus);
}

static void show_pmu(void)
{
	const struct ws_event cycles = { .name = "cycles", .type = WS_EVENT_HARDWARE };
	struct ws_reading reading = {};
	struct ws_pmu *pmu;

	reading.error = ws_pmu_open(&pmu, &cycles, sched_getcpu());
	if (reading.error) {
		finding("pmu", "events=cycles will read n/a (%s); wsbench pad still works",
			ws_reading_problem(&reading));
		return;
	}
	ws_pmu_close(pmu);
	finding("pmu", "hardware events can be counted");
}

static void show_program(const char *name, const char *command)
{
	struct ws_span rest = ws_span_of(getenv("PATH") ?: ""), folder;

	while (ws_span_next(&rest, ':', &folder)) {
		const char *path = ws_phrase("%.*s/%s", (int)folder.length, folder.at, name);

		if (!access(path, X_OK)) {
			finding(name, "%s", path);
			return;
		}
	}
	finding(name, "not on PATH; only wsbench %s needs it", command);
}

static void show_noise(const json_t *machine)
{
	const char *governor = ws_json_string(machine, "governor");
	const char *clock = text_of(machine, "clocksource");
	bool emulated = json_is_true(json_object_get(machine, "emulated"));
	const double quota = json_number_value(json_object_get(machine, "cpu_quota"));
	double load;
	const bool busy = getloadavg(&load, 1) == 1 && load >= 0.5;
	const struct {
		bool present;
		const char *text;
	} sources[] = {
		{ emulated, "the CPU is emulated: counters hold, but times say nothing" },
		{ !emulated && ws_json_string(machine, "hypervisor"),
		  "a virtual machine: its host may preempt or move CPUs, and hide their topology" },
		{ governor && strcmp(governor, "performance") != 0,
		  "the governor varies the clock: cpupower frequency-set -g performance" },
		{ json_is_true(json_object_get(machine, "boost")),
		  "boost is on: a few busy cores run faster than many, which hides speed-up" },
		{ number_of(machine, "cores") < number_of(machine, "cpus"),
		  "CPUs share cores (SMT): to keep workers apart, give cpus= one of each core" },
		{ !strcmp(clock, "hpet") || !strcmp(clock, "acpi_pm") || strstr(clock, "jiffies"),
		  "the clocksource is slow or coarse, which distorts search and idle time" },
		{ quota > 0, ws_phrase("a cgroup's quota of %g CPUs throttles user threads: %s",
				       quota, "raise cpu.max, or use fewer workers") },
		{ busy, "other work is running (see the load average), and preempts workers" },
	};
	const char *label = "noise";

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		if (sources[i].present) {
			finding(label, "%s", sources[i].text);
			label = "";
		}
	}
	if (*label)
		finding(label, "none found");
}

/* `make static` prints this too, and expects it last. */
static void show_static(void)
{
	finding("static", "this file is all that you need, except for these features:");
	finding("", "--queue and check need a compiler and a dynamically linked wsbench");
	finding("",
		"record needs the shared glibc 2.%lu or later, addr2line, and libomp for OpenMP",
		ws_recorder_glibc());
	finding("", "plot needs gnuplot, and perf needs perf");
	finding("", "--backend kernel needs a wsbench.ko that was built for the server's kernel");
}

static int doctor_command(const struct ws_args *args)
{
	json_auto_t *machine = ws_machine_describe();

	show_machine(machine);
	show_module();
	show_user_threads(machine);
	show_pmu();
	show_program("perf", "perf");
	show_program("gnuplot", "plot");
	show_noise(machine);
	if (ws_is_static())
		show_static();
	return WS_EXIT_OK;
}

const struct ws_command ws_doctor_command = {
	.name = "doctor",
	.summary = "say what this machine can do, and what adds noise",
	.run = doctor_command,
};
