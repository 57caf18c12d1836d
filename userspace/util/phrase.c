// SPDX-License-Identifier: GPL-2.0
/* Strings for output, which are never freed. */
#include <pthread.h>
#include <search.h>

#include "util/message.h"

static int compare(const void *left, const void *right)
{
	return strcmp(left, right);
}

const char *ws_keep(char *text)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static void *phrases;
	const char *kept;

	if (!text)
		return NULL;
	pthread_mutex_lock(&lock);
	kept = *(char **)ws_need(tsearch(text, &phrases, compare));
	pthread_mutex_unlock(&lock);
	if (kept != text)
		free(text);
	return kept;
}
