/* SPDX-License-Identifier: GPL-2.0 */
/* Making text from a file or a command line safe to show. */
#ifndef WS_PRINTABLE_H
#define WS_PRINTABLE_H

/*
 * Replace with '?' each character that could command a terminal or reorder a
 * line, and each byte that is not valid UTF-8. Tabs and newlines are replaced
 * too. @text is changed in place, never grows, and is returned.
 */
char *ws_printable(char *text);

#endif
