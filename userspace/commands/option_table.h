/* SPDX-License-Identifier: GPL-2.0 */
/* The options that several commands take. A row defines ws_option_ID from the members after ID. */
WS_OPTION(backend, "backend", 0, "NAME",
	  "kernel (loads the module if it must), user or sim; by default, kernel if loaded")
WS_OPTION(machine, "machine", 0, "NAME",
	  "simulate a machine: a built-in one, such as large or graviton2, or a file")
WS_OPTION(barrier, "barrier", 0, "NAME",
	  "simulate with this heavy barrier: membarrier (a program's) or ipi (the module's)")
WS_OPTION(queue, "queue", 0, "FILE",
	  "a queue of your own in C or C++, as a design with the file's name")
WS_OPTION(queue_flags, "queue-flags", 0, "FLAGS",
	  "compiler and linker options for those queues, such as '-I DIR -DNAME'")
WS_OPTION(graph, "graph", 0, "FILE",
	  "an edge list or heap dump for workload=mark, which it implies; - is stdin")
WS_OPTION(tasks, "tasks", 0, "FILE",
	  "a table of tasks, or a recording, for workload=tasks, which it implies")
WS_OPTION(columns, "columns", 0, "A,B",
	  "the columns that hold an edge's two ends, by name or by number from 1")
WS_OPTION(root, "root", 0, "ID", "the node of that graph at which marking starts")
WS_OPTION(runs, "runs", 'r', "N", "runs of each variant")
WS_OPTION(warmup, "warmup", 0, "N",
	  "unrecorded runs of each variant first (default: 1, or 0 for one run of one)")
WS_OPTION(output, "output", 'o', "FILE",
	  "save the result as JSON; an earlier FILE is kept as FILE.old, or FILE.old.N")
WS_OPTION(format, "format", 0, "NAME", "how to print the result (default: table)")
WS_OPTION(where, "where", 0, "NAME=VALUE",
	  "only runs with this parameter, backend, model, step or verdict; may be repeated")
WS_OPTION(baseline, "baseline", 0, "NAME=VALUE",
	  "the variant that the others are compared with; may be repeated")
