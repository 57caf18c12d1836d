// SPDX-License-Identifier: GPL-2.0
/* The table of online CPUs and what they share. */
#include "wsbench.h"

#include <linux/cpu.h>
#include <linux/topology.h>

#include "compat.h"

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

static size_t table_bytes(void)
{
	return nr_cpu_ids * sizeof(struct ws_cpu);
}

int ws_topology_read(struct ws_topology *topology)
{
	struct ws_cpu *cpus = ws_alloc(table_bytes(), WS_ANY_NODE, NULL);
	unsigned int cpu;

	if (!cpus)
		return -ENOMEM;
	*topology = (struct ws_topology){ .cpus = cpus };
	cpus_read_lock();
	for_each_online_cpu(cpu) {
		if (cpu >= WS_MAX_CPUS)
			break;
		cpus[topology->nr_cpus++] = (struct ws_cpu){
			.cpu = cpu,
			.core = cpumask_first(topology_sibling_cpumask(cpu)),
			.cache = cache_of(cpu),
			.node = cpu_to_node(cpu),
		};
	}
	cpus_read_unlock();
	return 0;
}

void ws_topology_free(struct ws_topology *topology)
{
	ws_free((void *)topology->cpus, table_bytes());
}
