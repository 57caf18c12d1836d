/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names of simulated memory. A block is an allocation, and a field is a part of one
 * that threads share. Blocks do not overlap each other, and neither do fields.
 */
#ifndef WS_NAMES_H
#define WS_NAMES_H

#include "sim/sim.h"

/* Describe line @number. @used_words has a bit for each of its words that is of interest. */
void ws_name_line(size_t number, u32 used_words, char *name, size_t name_size, char *group,
		  size_t group_size, struct ws_text *field_list);

/* Call this after the last name has been given, and before ws_name_line(). A negative errno. */
int __must_check ws_names_sort(void);

void ws_names_release(void);

#endif
