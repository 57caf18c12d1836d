// SPDX-License-Identifier: GPL-2.0
/* The victim policies: local, uniform, best of two, sticky best of two, and nearest first. */
#include "search/policy.h"

#include "base/random.h"

/* The local policy steps by a prime above WS_MAX_WORKERS, so it tries no victim twice in a row. */
#define WS_LOCAL_STRIDE 1031

static u32 ws_victims_start(const struct ws_victims *victims, u32 distance)
{
	return distance ? victims->end[distance - 1] : 0;
}

static u32 ws_victims_at(const struct ws_victims *victims, u32 distance)
{
	return victims->end[distance] - ws_victims_start(victims, distance);
}

/* How many of the workers at @distance the local policy tries in one search. */
static u32 ws_local_tries(const struct ws_victims *victims, u32 distance)
{
	const u32 most = distance <= WS_SAME_CACHE ? 3 : distance == WS_SAME_NODE ? 4 : 1;

	return min_t(u32, ws_victims_at(victims, distance), most);
}

static void ws_victims_sort(struct ws_victims *victims, const struct ws_cpu *places)
{
	const u32 self = victims->self;
	u32 count = 0;

	for (u32 distance = 0; distance < WS_NR_DISTANCES; distance++) {
		for (u32 i = 0; i < victims->nr_queues; i++) {
			if (i != self && ws_distance(&places[self], &places[i]) == distance)
				victims->order[count++] = i;
		}
		victims->end[distance] = count;
	}
}

void ws_victims_init(struct ws_victims *victims, enum ws_victim_policy policy, u32 self,
		     const struct ws_cpu *places, u32 nr_queues, u64 seed)
{
	victims->policy = policy;
	victims->self = self;
	victims->nr_queues = nr_queues;
	victims->last = WS_NO_VICTIM;
	victims->random = seed;
	if (policy == WS_VICTIM_LOCAL || policy == WS_VICTIM_NEAR)
		ws_victims_sort(victims, places);

	if (nr_queues == 1) {
		victims->rounds = 0;
	} else if (policy == WS_VICTIM_LOCAL) {
		victims->rounds = 1;
		for (u32 distance = 0; distance < WS_NR_DISTANCES; distance++)
			victims->rounds += ws_local_tries(victims, distance);
	} else {
		victims->rounds = 2 * nr_queues; /* as in HotSpot */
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

/*
 * The first round goes to the last victim, or else to one of the nearest. Then a few workers
 * at each distance get a round each, so a search is short however many workers there are.
 */
static u32 ws_victims_local(struct ws_victims *victims, u32 round)
{
	u32 distance = 0, turn;

	if (!round) {
		victims->offset = (u16)ws_random(&victims->random);
		return victims->last != WS_NO_VICTIM ? victims->last : ws_victims_near(victims, 0);
	}
	for (round--; round >= ws_local_tries(victims, distance); distance++)
		round -= ws_local_tries(victims, distance);
	turn = (victims->offset + round * WS_LOCAL_STRIDE) % ws_victims_at(victims, distance);
	return victims->order[ws_victims_start(victims, distance) + turn];
}

struct ws_candidates ws_victims_draw(struct ws_victims *victims, u32 round)
{
	bool best_of_two = false;
	u32 first;

	if (victims->nr_queues == 2) {
		first = !victims->self;
	} else if (victims->policy == WS_VICTIM_LOCAL) {
		first = ws_victims_local(victims, round);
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
