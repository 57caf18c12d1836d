/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the members of a user's struct wsq, so that its memory can be named by field. */
#ifndef WS_MEMBERS_H
#define WS_MEMBERS_H

/*
 * Return a new string with "row(NAME)" for each member of struct wsq in the preprocessed @source.
 * Bit-fields and pointers to functions are left out.
 */
char *ws_list_members(const char *source);

#endif
