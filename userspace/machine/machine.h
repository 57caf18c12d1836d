/* SPDX-License-Identifier: GPL-2.0 */
/* What a result says of the machine that it came from. */
#ifndef WS_MACHINE_H
#define WS_MACHINE_H

#include <jansson.h>

#include "base/topology.h"

/*
 * A new object; what cannot be found out is null.
 *
 *   strings   cpu, architecture, hypervisor, kernel, preemption, governor, clocksource,
 *             mitigations, compiler, kernel_compiler, wsbench
 *   numbers   cpus, cores, caches, nodes, line_bytes, memory_bytes, cpu_quota
 *   booleans  emulated, boost
 *   objects   vulnerabilities (name: state)
 */
json_t *ws_machine_describe(void);

/* Add the part of that which comes from hwloc. */
void ws_describe_topology(json_t *description);

/*
 * The hypervisor that the firmware names, as a new string, or NULL. This is for CPUs
 * that have no instruction to ask with, such as arm64. @root is "" but in tests.
 */
char *ws_firmware_hypervisor(const char *root);

/* Whether the CPU is emulated, so that its times say nothing of real hardware. */
bool ws_machine_emulated(void);

/* Whether the text of /proc/cpuinfo, which may be NULL, shows that. */
bool ws_cpuinfo_emulated(const char *cpuinfo);

/*
 * The online CPUs, of which the isolated ones are reserved. With @allowed, only those
 * of this process's cpuset, of which those outside its affinity mask are reserved.
 * Free its @cpus.
 */
int ws_machine_topology(struct ws_topology *topology, bool allowed);

#endif
