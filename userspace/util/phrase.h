/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Strings for output, which last until the program ends and are never freed. Equal ones are
 * stored once, so a loop that runs for ever may make them as long as few of them differ.
 */
#ifndef WS_PHRASE_H
#define WS_PHRASE_H

#include "util/words.h"

/* Take over the allocated @text. NULL stays NULL. */
const char *ws_keep(char *text);

#define ws_phrase(...) ws_keep(ws_sprintf(__VA_ARGS__))

#endif
