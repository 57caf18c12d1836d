/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where runs happen: in the module's kthreads, on this process's threads, or in the simulator.
 *
 *   open, { arm, start, wait, record }..., close
 */
#ifndef WS_BACKEND_H
#define WS_BACKEND_H

#include <jansson.h>

#include "engine/run.h"
#include "input/request.h"
#include "util/message.h"

struct ws_backend;

/* Which backend to use, and all of its options. */
struct ws_backend_request {
	const char *name; /* NULL means the module if it is loaded, and otherwise user threads */
	struct ws_graph_request graph; /* its path is NULL if the runs need no graph */

	/* The simulated machine, by its name or file, or else as an object. Both may be NULL. */
	const char *machine;
	json_t *model;

	/*
	 * A long simulation calls this now and then, and at its end with an unknown
	 * @simulated_ns. It may be NULL.
	 */
	void (*progress)(u64 simulated_ns, u64 spent_ns);
};

/*
 * Open a backend and load the graph into it. The kernel backend loads the module if it
 * must, and locks it against other tools. On failure, *@backend is NULL.
 */
int ws_backend_open(struct ws_backend **backend, const struct ws_backend_request *request);

/*
 * Open the loaded module without locking it. The caller may only watch, with
 * ws_backend_record() and ws_backend_layout().
 */
int ws_backend_attach(struct ws_backend **backend);

/* Whether the wsbench module is loaded. */
bool ws_module_loaded(void);

/* Stop the run, if it is ours, and leave the machine as it was found. Accepts NULL. */
void ws_backend_close(struct ws_backend *backend);

/* The name that --backend takes. The string outlives the backend. */
const char *ws_backend_name(const struct ws_backend *backend);

/* Whether the runs happen in the kernel module. */
bool ws_backend_is_module(const struct ws_backend *backend);

/* The simulated machine, as a machine file describes it, or NULL if the machine is real. */
json_t *ws_backend_model(const struct ws_backend *backend);

/* Say which repeat of their configuration the next runs are. It picks a simulation's schedule. */
void ws_backend_set_repeat(struct ws_backend *backend, u64 repeat);

/* What a finished run has beyond its record, as a new object with further keys for its JSON. */
json_t *ws_backend_describe_run(struct ws_backend *backend);

/* The CPUs that a run may use. */
const struct ws_topology *ws_backend_topology(const struct ws_backend *backend);

/* The loaded graph, or NULL. */
const struct ws_graph *ws_backend_graph(const struct ws_backend *backend);

/* Whether that is a heap whose roots leave too much of it unaccounted for. */
bool ws_backend_graph_is_partial(const struct ws_backend *backend);

/* Load the graph for the runs that follow. */
int ws_backend_load_graph(struct ws_backend *backend, const struct ws_graph_request *request);

/* The same for a @graph that is in memory, or NULL. The backend takes it over. */
int ws_backend_set_graph(struct ws_backend *backend, struct ws_graph *graph, bool is_partial);

/*
 * Call ws_config_resolve() with this backend's CPUs and graph. It prints nothing, and
 * returns 0 or a negative errno.
 */
int __must_check ws_backend_resolve(const struct ws_backend *backend, struct ws_config *config,
				    struct ws_error *error);

/*
 * If @config runs a queue of the user's own, compile that, or check that the module has it. Arming
 * does this too, but an experiment should find a mistake before its first run.
 */
int ws_backend_prepare(struct ws_backend *backend, const struct ws_config *config);

/* If the module is loaded, and has users' queues, make their names known. */
void ws_module_add_designs(void);

/*
 * Have @window called as the measured window opens and closes. User threads call
 * it on the control thread, around each stretch in which the workers run. For
 * the module it is called once before the start and once when the run is done.
 */
void ws_backend_on_window(struct ws_backend *backend, void (*window)(void *context, bool open),
			  void *context);

/*
 * Replace the last run by a new one, and wait for its set-up to end. The layout
 * is then complete, and the record has each thread's id and CPU. The calling
 * thread moves off the run's CPUs if there are others.
 */
int ws_backend_arm(struct ws_backend *backend, const struct ws_config *config);
int ws_backend_start(struct ws_backend *backend);

/* Abort the run. It may not be done yet when this returns. */
void ws_backend_stop(struct ws_backend *backend);

/*
 * Wait for up to @timeout_ns, which may be WS_FOREVER, and return whether the run is done.
 * Ctrl-C stops the run.
 */
bool ws_backend_wait(struct ws_backend *backend, u64 timeout_ns);

/*
 * Take a record of the run so far, which the caller frees with ws_record_free(). If nothing
 * has run, this succeeds and sets *@record to NULL.
 */
int ws_backend_record(struct ws_backend *backend, struct ws_record **record);

/* Call @visit for each shared field. A region's strings are valid only during that call. */
int ws_backend_layout(struct ws_backend *backend, void (*visit)(void *, const struct ws_region *),
		      void *context);

/*
 * Arm, start, wait and take the record. This succeeds even if the run fails or aborts, so
 * check the record's verdict.
 */
int ws_backend_run(struct ws_backend *backend, const struct ws_config *config,
		   struct ws_record **record);

#endif
