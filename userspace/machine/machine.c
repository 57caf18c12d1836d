// SPDX-License-Identifier: GPL-2.0
/* What a reviewer needs to know of the machine. Nothing here names it or its owner. */
#include <glob.h>
#include <sys/utsname.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/version.h"
#include "machine/machine.h"
#include "util/exchange.h"
#include "util/file.h"
#include "util/json.h"

#define CPU_FOLDER "/sys/devices/system/cpu"
#define QEMU_EMULATION "TCGTCGTCGTCG"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

static char *read_sysfs(const char *root, const char *name)
{
	char *path __free(free) = ws_sprintf("%s/sys/%s", root, name);

	return ws_read_line(path);
}

char *ws_firmware_hypervisor(const char *root)
{
	static const struct {
		const char *file;
		const char *start;
		const char *name;
	} signs[] = {
		{ "class/dmi/id/product_name", "KVM", "KVM" },
		{ "class/dmi/id/sys_vendor", "QEMU", "QEMU" },
		{ "class/dmi/id/product_name", "OpenStack", "OpenStack" },
		{ "class/dmi/id/product_name", "Google Compute Engine", "Google Compute Engine" },
		{ "class/dmi/id/product_name", "Virtual Machine", "Microsoft Hv" },
		{ "class/dmi/id/product_name", "Apple Virtualization", "Apple Virtualization" },
		{ "class/dmi/id/sys_vendor", "VMware", "VMware" },
		{ "class/dmi/id/sys_vendor", "Amazon EC2", "Amazon EC2" },
		{ "firmware/devicetree/base/compatible", "linux,dummy-virt", "virt" },
	};
	char *product __free(free) = read_sysfs(root, "class/dmi/id/product_name");

	/* Amazon's bare-metal servers have the same vendor as its guests. */
	if (strstr(product ?: "", ".metal"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		char *line __free(free) = read_sysfs(root, signs[i].file);

		if (line && !strncmp(line, signs[i].start, strlen(signs[i].start)))
			return ws_need(strdup(signs[i].name));
	}
	return NULL;
}

/* Return the name that the hypervisor gives itself, as a new string, or NULL. */
static char *find_hypervisor(void)
{
#ifdef __x86_64__
	u32 eax, ebx, ecx, edx, name[3];

	__cpuid(1, eax, ebx, ecx, edx);
	if (ecx & BIT(31)) {
		__cpuid(0x40000000, eax, name[0], name[1], name[2]);
		return ws_need(strndup((const char *)name, sizeof(name)));
	}
	return ws_read_line("/sys/hypervisor/type");
#else
	return ws_read_line("/sys/hypervisor/type") ?: ws_firmware_hypervisor("");
#endif
}

bool ws_cpuinfo_emulated(const char *cpuinfo)
{
	static const struct {
		const char *field;
		const char *start;
	} signs[] = {
		{ "model name", "QEMU TCG" },
		{ "vendor_id", "VirtualApple" },    /* Rosetta */
		{ "vendor_id", "User Mode Linux" }, /* without a host that pins its CPUs */
		{ "CPU implementer", "0x00" },	    /* arm64 reserves it for software */
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		char *value __free(free) = ws_find_value(cpuinfo, signs[i].field);

		if (value && !strncmp(value, signs[i].start, strlen(signs[i].start)))
			return true;
	}
	return false;
}

bool ws_machine_emulated(void)
{
	char *cpuinfo __free(free) = ws_hosted() ? NULL : ws_read_file("/proc/cpuinfo", NULL);
	char *name __free(free) = find_hypervisor();

	return (name && !strcmp(name, QEMU_EMULATION)) || ws_cpuinfo_emulated(cpuinfo);
}

/* Turn @text into a JSON string, or into null if it is NULL, and free it. */
static json_t *take(char *text)
{
	json_t *value = ws_json_text(text);

	free(text);
	return value;
}

/* What follows the last @before in a one-line file, up to one of the characters @after. */
static char *excerpt(const char *path, const char *before, const char *after)
{
	char *line __free(free) = ws_read_line(path);
	const char *last = NULL;

	for (const char *at = line; at && (at = strstr(at, before)); at = last)
		last = at + strlen(before);
	return last ? ws_need(strndup(last, strcspn(last, after))) : NULL;
}

/* Only root can see what a dynamic kernel has been switched to. */
static json_t *preemption(const char *version)
{
	char *mode = excerpt("/sys/kernel/debug/sched/preempt", "(", ")");

	if (mode)
		return take(mode);
	if (strstr(version, "PREEMPT_RT"))
		return json_string("rt");
	if (!strstr(version, "PREEMPT_DYNAMIC"))
		return json_string(strstr(version, "PREEMPT") ? "full" : "none or voluntary");
	mode = excerpt("/proc/cmdline", " preempt=", " ");
	return mode ? take(mode) : json_string("dynamic");
}

/*
 * Return an object with the first line of each file that matches @pattern. The key is the
 * file's name if @by_name is set. Otherwise it is the line itself, which drops duplicates.
 */
static json_t *read_all(const char *pattern, bool by_name)
{
	json_t *object = json_object();
	glob_t files;

	if (glob(pattern, 0, NULL, &files))
		return object;
	for (char **path = files.gl_pathv; *path; path++) {
		char *line __free(free) = ws_read_line(*path);

		if (line)
			ws_json_set(object, by_name ? basename(*path) : line, ws_json_text(line));
	}
	globfree(&files);
	return object;
}

/* List the cpufreq governors that are in use, each of them once. */
static json_t *governors(void)
{
	json_auto_t *all = read_all(CPU_FOLDER "/cpufreq/policy*/scaling_governor", false);
	char *names = NULL;

	for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
		ws_append(&names, ",", "%s", json_object_iter_key(at));
	return take(names);
}

static json_t *read_boost(void)
{
	char *allowed __free(free) = ws_read_line(CPU_FOLDER "/cpufreq/boost");
	char *forbidden __free(free) = ws_read_line(CPU_FOLDER "/intel_pstate/no_turbo");

	if (!allowed && !forbidden)
		return json_null();
	return json_boolean(allowed ? *allowed == '1' : *forbidden == '0');
}

/* In the hosted kernel, the machine is the host's. Only the kernel itself is the guest's own. */
static void take_from_host(json_t *machine)
{
	static const char *const own[] = { "kernel", "preemption", "kernel_compiler" };
	json_t *host = json_load_file(WS_EXCHANGE_COPIES WS_EXCHANGE_MACHINE, 0, NULL);

	for (size_t i = 0; i < ARRAY_SIZE(own); i++)
		json_object_del(host, own[i]);
	json_object_update_new(machine, host);
}

json_t *ws_machine_describe(void)
{
	char *mitigations = excerpt("/proc/cmdline", "mitigations=", " ");
	json_t *machine = ws_need(json_object());
	const double quota = ws_read_quota("").cpus;
	struct utsname system;

	uname(&system);
	ws_describe_topology(machine);
	ws_json_set(machine, "architecture", ws_json_text(system.machine));
	ws_json_set(machine, "emulated", json_boolean(ws_machine_emulated()));
	ws_json_set(machine, "hypervisor", take(find_hypervisor()));
	ws_json_set(machine, "kernel", ws_json_text(system.release));
	ws_json_set(machine, "preemption", preemption(system.version));
	ws_json_set(machine, "governor", governors());
	ws_json_set(machine, "boost", read_boost());
	ws_json_set(machine, "cpu_quota", quota ? json_real(quota) : json_null());
	ws_json_set(machine, "clocksource",
		    take(ws_read_line(
			    "/sys/devices/system/clocksource/clocksource0/current_clocksource")));
	ws_json_set(machine, "mitigations",
		    mitigations ? take(mitigations) : json_string("default"));
	ws_json_set(machine, "vulnerabilities", read_all(CPU_FOLDER "/vulnerabilities/*", true));
	ws_json_set(machine, "compiler", json_string(COMPILER));

	/* A module is built with its kernel's compiler. */
	ws_json_set(machine, "kernel_compiler", take(excerpt("/proc/version", ") (", ",")));
	ws_json_set(machine, "wsbench", json_string(WS_VERSION));
	if (ws_hosted())
		take_from_host(machine);
	return machine;
}
