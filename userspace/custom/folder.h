/* SPDX-License-Identifier: GPL-2.0 */
/* The folders in which queues are compiled and kept. */
#ifndef WS_FOLDER_H
#define WS_FOLDER_H

#include "util/message.h"

/* Find the cache of compiled queues, and make it if it is missing. Do not free the string. */
int ws_folder_cache(const char **cache);

/* Make an empty folder within the cache. ws_folder_remove() deletes it, and frees the string. */
int ws_folder_make(char **folder);
void ws_folder_remove(char *folder);

/* Write @text to the relative path @name in @folder. */
int ws_folder_write(const char *folder, const char *name, const char *text);

#endif
