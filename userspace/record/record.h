/* SPDX-License-Identifier: GPL-2.0 */
/* Recording a program: running it with the recorder, and writing its log as a task table. */
#ifndef WS_RECORD_RECORD_H
#define WS_RECORD_RECORD_H

#include "record/log.h"
#include "util/file.h"
#include "util/id_map.h"

/* launch.c */

struct ws_recording {
	const char *program;
	int status; /* as a shell gives it */
	int signal; /* that ended it, or 0 */
	bool has_libomp;
	struct ws_log *log; /* mapped with the events that follow it */
	size_t bytes;
};

/* Run @argv to its end. If this succeeds, give @recording to ws_recording_free(). */
int ws_record_program(struct ws_recording *recording, char *const *argv);
void ws_recording_free(struct ws_recording *recording);

/* The recorder needs this minor version of glibc 2, or a later one. */
unsigned long ws_recorder_glibc(void);

static inline u64 ws_recording_length(const struct ws_recording *recording)
{
	return recording->log->appended + recording->log->used;
}

static inline const struct ws_log_event *ws_recording_event(const struct ws_recording *recording,
							    u64 index)
{
	const struct ws_log *log = recording->log;

	return index < log->appended ? (const struct ws_log_event *)(log + 1) + index :
				       &log->buffer[index - log->appended];
}

/* sites.c: what the program's source calls the places at which events happened. */

struct ws_site {
	u64 address;
	const char *function; /* NULL if the compiler made it up */
	const char *place;    /* FILE:LINE or else OBJECT+OFFSET; NULL within fork_join.h */
	const char *names[WS_NR_SITE_KINDS]; /* for strands.c */
};

struct ws_sites {
	struct ws_site *at;
	u32 count;
	struct ws_id_map by_address; /* each index, plus 1 */
	bool lacks_lines;
};

void ws_sites_find(struct ws_sites *sites, const struct ws_recording *recording);
void ws_sites_free(struct ws_sites *sites);

/* NULL if nothing is known of @address. */
struct ws_site *ws_site_at(const struct ws_sites *sites, u64 address);

/* rows.c: writing a task table. Ids start at 1. */

struct ws_ids {
	u32 *at;
	size_t count;
	size_t room;
};

void ws_ids_add(struct ws_ids *ids, u32 id);

/* Move the ids of @from, starting with number @first, to the end of @to. */
void ws_ids_move(struct ws_ids *to, struct ws_ids *from, size_t first);

struct ws_row_writer {
	FILE *out;
	u64 rows;
	u64 dependences;
	u64 work_ns;
};

/* Write a row that waits for the ids in @after, and empty those. Return the row's id. */
u32 ws_write_row(struct ws_row_writer *writer, u64 ns, struct ws_ids *after, const char *name);

/* accesses.c: the addresses on which the children of one task depend. A zeroed set is empty. */

struct ws_accesses {
	struct ws_access *at;
	struct ws_id_map by_address; /* each index, plus 1 */
	struct ws_ids open;	     /* the indexes that the running child uses */
};

/* Add to @after the rows that a child must wait for, because of this @use. */
void ws_accesses_await(struct ws_accesses *accesses, const struct ws_log_event *use,
		       struct ws_ids *after);

/* Then make later children wait for this one, whose last @row is given at its end. */
void ws_accesses_begin(struct ws_accesses *accesses, const struct ws_log_event *use,
		       struct ws_row_writer *writer, const char *name);
void ws_accesses_end(struct ws_accesses *accesses, u32 row);

void ws_accesses_forget(struct ws_accesses *accesses);

/* loops.c: where the iterations of a loop may end. Its events start with number @first. */

struct ws_loop_breaks {
	u64 spawns;
	u64 waits; /* that leave none of its tasks unjoined */
};

struct ws_loop_breaks ws_scan_loop(const struct ws_recording *recording, u64 first, bool guessed);

/* strands.c: cutting the program's tasks into strands, at each spawn and each wait. */

struct ws_strand_totals {
	u64 spawns;
	u64 looped_ns;	 /* in loops that were cut into equal parts */
	u64 guessed_ns;	 /* in what was taken for gcc's static loops */
	u64 unshared_ns; /* in a region, but in no task, loop or single construct */
	bool loops_spawn;
	bool singles_overlap; /* there was no barrier between two */
	bool exited;
};

struct ws_strand_totals ws_write_strands(struct ws_row_writer *writer,
					 const struct ws_recording *recording,
					 const struct ws_sites *sites);

/* save.c: write the task table, say what it leaves out, and commit or discard @output. */
int ws_recording_save(const struct ws_recording *recording, struct ws_atomic_file *output);

#endif
