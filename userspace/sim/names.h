/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names of simulated memory. A block is an allocation, and a field is a part of one
 * that threads share. Blocks do not overlap each other, and neither do fields.
 */
#ifndef WS_NAMES_H
#define WS_NAMES_H

#include "sim/sim.h"

/*
 * Give @busy the name and fields of line @number or, @as_group, the name of its group. @used_words
 * has a bit for each of its words that is of interest.
 */
void ws_name_line(struct ws_busy_line *busy, size_t number, u32 used_words, bool as_group);

/* Call this after the last name has been given, and before ws_name_line(). */
void ws_names_sort(void);

void ws_names_release(void);

#endif
