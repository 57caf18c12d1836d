// SPDX-License-Identifier: GPL-2.0
/* The victim policies: uniform, best of two, sticky best of two, and nearest first. */
#include "search/victim.h"

#include "base/random.h"

void ws_victims_init(struct ws_victims *victims, enum ws_victim_policy policy, u32 self,
		     const struct ws_cpu *places, u32 nr_queues, u64 seed)
{
	u32 count = 0;

	victims->policy = policy;
	victims->self = self;
	victims->nr_queues = nr_queues;
	victims->last = WS_NO_VICTIM;
	victims->random = seed;
	if (policy != WS_VICTIM_NEAR)
		return;

	for (u32 distance = 0; distance < WS_NR_DISTANCES; distance++) {
		for (u32 i = 0; i < nr_queues; i++) {
			if (i != self && ws_distance(&places[self], &places[i]) == distance)
				victims->order[count++] = i;
		}
		victims->end[distance] = count;
	}
}

/* Any queue but our own and @shunned, which may be our own too. */
static u32 ws_victims_any(struct ws_victims *victims, u32 shunned)
{
	u32 victim;

	do
		victim = ws_random_below(&victims->random, victims->nr_queues);
	while (victim == victims->self || victim == shunned);
	return victim;
}

/* Each distance gets two rounds for each worker at it, drawn uniformly, before the next. */
static u32 ws_victims_near(struct ws_victims *victims, u32 round)
{
	const u32 reach = min_t(u32, round / 2, victims->nr_queues - 2);
	u32 start = 0, distance = 0;

	while (victims->end[distance] <= reach)
		start = victims->end[distance++];
	return victims
		->order[start + ws_random_below(&victims->random, victims->end[distance] - start)];
}

struct ws_candidates ws_victims_draw(struct ws_victims *victims, u32 round)
{
	bool best_of_two = false;
	u32 first;

	if (victims->nr_queues == 2) {
		first = !victims->self;
	} else if (victims->policy == WS_VICTIM_NEAR) {
		first = ws_victims_near(victims, round);
	} else {
		best_of_two = victims->policy != WS_VICTIM_RANDOM;
		if (victims->policy == WS_VICTIM_STICKY && victims->last != WS_NO_VICTIM)
			first = victims->last;
		else
			first = ws_victims_any(victims, victims->self);
	}
	return (struct ws_candidates){ first,
				       best_of_two ? ws_victims_any(victims, first) : first };
}
