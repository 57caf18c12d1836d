/* SPDX-License-Identifier: GPL-2.0 */
/* The folders in which queues are compiled and kept, and the source that goes into them. */
#ifndef WS_FOLDER_H
#define WS_FOLDER_H

#include "util/message.h"

/* Find the cache of compiled queues, and make it if it is missing. Do not free the string. */
int ws_folder_cache(const char **cache);

/*
 * Make a folder within @cache that has the part of wsbench's source that a queue is compiled with,
 * and the linker's version script "exports". Whatever this returns, give *@folder to
 * ws_folder_remove(), which frees it too.
 */
int ws_folder_make(const char *cache, char **folder);
void ws_folder_remove(char *folder);

/* The text of the file of that source whose path is the end of @path, or NULL. */
const char *ws_carried_text(const char *path);

#endif
