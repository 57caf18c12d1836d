// SPDX-License-Identifier: GPL-2.0
/* The online CPUs: what they share, which are isolated, and whether they are emulated. */
#include "wsbench.h"

#include <linux/cpu.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>

#include "compat.h"
#include "hosted.h"

/* The scheduler's masks are not exported, so each architecture is asked in its own way. */
static u32 cache_of(unsigned int cpu)
{
#if defined(CONFIG_X86) && defined(CONFIG_SMP)
	return per_cpu_llc_id(cpu);
#elif defined(CONFIG_GENERIC_ARCH_TOPOLOGY)
	return cpumask_first(topology_llc_cpumask(cpu));
#else
	return topology_physical_package_id(cpu);
#endif
}

static struct ws_cpu place_of(unsigned int cpu)
{
	struct ws_cpu place = {
		.core = cpumask_first(topology_sibling_cpumask(cpu)),
		.cache = cache_of(cpu),
		.node = cpu_to_node(cpu),
	};

	if (WS_HOSTED)
		place = *ws_hosted_place(cpu);
	place.cpu = cpu;
	return place;
}

/* Whether isolcpus= or nohz_full= keeps @cpu for other work. */
static bool is_isolated(unsigned int cpu)
{
	return !housekeeping_test_cpu(cpu, HK_TYPE_DOMAIN) ||
	       !housekeeping_test_cpu(cpu, HK_TYPE_TICK);
}

/* The table of CPUs follows the structure. */
static size_t topology_bytes(void)
{
	return sizeof(struct ws_topology) + nr_cpu_ids * sizeof(struct ws_cpu);
}

struct ws_topology *ws_topology_read(void)
{
	struct ws_topology *topology = ws_alloc(topology_bytes(), WS_ANY_NODE, NULL);
	struct ws_cpu *cpus;
	unsigned int cpu;

	if (!topology)
		return NULL;
	cpus = (struct ws_cpu *)(topology + 1);
	topology->cpus = cpus;
	cpus_read_lock();
	for_each_online_cpu(cpu) {
		if (cpu >= WS_MAX_CPUS)
			break;
		cpus[topology->nr_cpus++] = place_of(cpu);
		if (is_isolated(cpu))
			ws_cpu_set_add(&topology->reserved, cpu);
	}
	cpus_read_unlock();
	return topology;
}

void ws_topology_free(struct ws_topology *topology)
{
	ws_free(topology, topology_bytes());
}

/* This looks for the same signs as the tool's ws_machine_emulated(), where a kernel can. */
bool ws_cpus_emulated(void)
{
#if defined(CONFIG_X86)
	u32 leaves, name[3] = {};

	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		cpuid(0x40000000, &leaves, &name[0], &name[1], &name[2]);
	return !memcmp(name, "TCGTCGTCGTCG", sizeof(name)) ||
	       str_has_prefix(boot_cpu_data.x86_model_id, "QEMU TCG");
#elif defined(CONFIG_ARM64)
	/* The architecture reserves this implementer for software. */
	return !read_cpuid_implementor();
#else
	return false;
#endif
}
