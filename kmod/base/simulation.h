/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What portable code tells a simulated machine, because the simulator cannot see it for
 * itself. On a real machine these do nothing, or just what their names say.
 */
#ifndef WS_SIMULATION_H
#define WS_SIMULATION_H

#ifndef WS_PORT_IS_SIMULATED

static __always_inline void ws_prefetch(const void *address)
{
	__builtin_prefetch(address);
}

static __always_inline void ws_prefetch_to_write(const void *address)
{
	__builtin_prefetch(address, 1);
}

/* @iterations of dependent arithmetic that the compiler must keep. */
static __always_inline void ws_churn(u64 iterations)
{
	u64 x = iterations;

	while (iterations--) {
		x = x * 0x5851f42d4c957f2dULL + 1;
		__asm__ __volatile__("" : "+r"(x));
	}
}

/* Let @ns of this thread's own time pass, or return false if the caller must spin for that. */
static __always_inline bool ws_skip_time(u64 ns)
{
	return false;
}

/* The caller is about to run this many instructions with no branch or memory access. */
static __always_inline void ws_note_arithmetic(u32 instructions)
{
}

/* The calling thread has got on with a task, so the run is not stuck. */
static inline void ws_note_progress(void)
{
}

/* The measured window opens for all threads, and closes for the calling one. */
static inline void ws_note_window_open(void)
{
}

static inline void ws_note_window_closed(void)
{
}

/*
 * Name a whole allocation, or a part of one that threads share. If it belongs to a worker
 * or producer, @thread is that one's number. If not, @thread is -1, and @name has the form
 * "terminator: active". The string must be a constant.
 */
static inline void ws_name_block(const void *address, size_t bytes, const char *name, int thread)
{
}

static inline void ws_name_field(const void *address, size_t bytes, const char *name, int thread)
{
}

#endif

#define ws_name_member(member, name, thread) ws_name_field(&(member), sizeof(member), name, thread)

#endif
