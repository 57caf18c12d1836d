# SPDX-License-Identifier: GPL-2.0
"""usage: memory_samples.py ADDRESS... > perf.data

Writes what perf would record, on a machine with two nodes and a PMU that samples loads and stores,
if all CPUs fought over those addresses. tools/perf/Documentation/perf.data-file-format.txt in the
kernel's source describes the format, and <linux/perf_event.h> has the constants.
"""
import sys
from struct import pack

CPUS = 4
HEADER_SIZE, ATTR_SIZE = 104, 128
RECORD_SAMPLE, MISC_USER = 9, 2
FEATURE_NRCPUS, FEATURE_NUMA_TOPOLOGY = 7, 14

# IP, TID, ADDR, CPU, PERIOD, CALLCHAIN, WEIGHT and DATA_SRC, in the order that a sample has them
SAMPLE_TYPE = sum(1 << bit for bit in (0, 1, 3, 7, 8, 5, 14, 15))

# A load that found the line modified in a peer's cache, and a store that hit the L1 cache.
LOAD = 0x02 | (0x02 | 0x40) << 5 | 0x10 << 19 | 0x02 << 38
STORE = 0x04 | (0x02 | 0x08) << 5

# The callers have no symbols, so perf prints them much as it does an offset and a cache line.
CODE = 0x401000
CALLERS = (0x10, 0x402000)


def sample(address, cpu, source):
    chain = (CODE, *(CALLERS if cpu % 2 else reversed(CALLERS)))
    body = pack("QIIQIIQ4QQQ", CODE, 70, 71, address, cpu, 0, 1, len(chain), *chain, 100, source)
    return pack("IHH", RECORD_SAMPLE, MISC_USER, 8 + len(body)) + body


def node(number, cpus):
    return pack("=IQQI8s", number, 1 << 20, 1 << 20, 8, cpus)


attr = pack("IIQQQ", 4, ATTR_SIZE, 0x1CD, 1, SAMPLE_TYPE).ljust(ATTR_SIZE + 16, b"\0")
data = b"".join(sample(int(address, 16), cpu, source) for address in sys.argv[1:]
                for cpu in range(CPUS) for source in (LOAD, STORE))
counts = pack("II", CPUS, CPUS)
nodes = pack("I", 2) + node(0, b"0-1") + node(1, b"2-3")

data_at = HEADER_SIZE + len(attr)
features_at = data_at + len(data) + 32
header = pack("8s9Q24x", b"PERFILE2", HEADER_SIZE, len(attr), HEADER_SIZE, len(attr), data_at,
              len(data), 0, 0, 1 << FEATURE_NRCPUS | 1 << FEATURE_NUMA_TOPOLOGY)
features = pack("4Q", features_at, len(counts), features_at + len(counts), len(nodes))
sys.stdout.buffer.write(header + attr + data + features + counts + nodes)
