/* SPDX-License-Identifier: GPL-2.0 */
/* Pairing the variants of two results by configuration. */
#ifndef WS_MATCH_H
#define WS_MATCH_H

#include "stats/pairs.h"

/*
 * Pair each variant of @new with the one of @old that differs in nothing but the keys of
 * @ignored, the backend, the list of CPUs and the limits. A variant without a partner is
 * left out. The caller frees @pairs->at.
 */
void ws_pairs_by_configuration(struct ws_pairs *pairs, const struct ws_variants *old,
			       const struct ws_variants *new, json_t *ignored);

/* Return a new object whose keys are the settings in which the two variants differ. */
json_t *ws_differences(const struct ws_variant *old, const struct ws_variant *new);

/* The same, but only the differences that keep the two from being paired. */
json_t *ws_essential_differences(const struct ws_variant *old, const struct ws_variant *new,
				 json_t *ignored);

/* Find the first variant of @set that has the fewest essential differences from @variant. */
const struct ws_variant *ws_nearest_variant(const struct ws_variants *set,
					    const struct ws_variant *variant, json_t *ignored);

#endif
