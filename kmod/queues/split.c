// SPDX-License-Identifier: GPL-2.0
/* The split queue's slow paths: sharing, taking back, stealing and rescue. See split.h. */
#include "queues/split.h"

/*
 * From its high bits down, state holds top, the version and the offer. top has one bit more
 * than the largest ring needs. A stale CAS can succeed only if a thief sleeps through an exact
 * multiple of 2^29 versions, and then finds the rest unchanged.
 */
#define WS_SPLIT_TOP_BITS 25
#define WS_SPLIT_VERSION_BITS 29
#define WS_SPLIT_OFFER_BITS 10

#define WS_SPLIT_TOP_SHIFT (WS_SPLIT_VERSION_BITS + WS_SPLIT_OFFER_BITS)
#define WS_SPLIT_TOP_MASK (BIT_ULL(WS_SPLIT_TOP_BITS) - 1)
#define WS_SPLIT_OFFER_MASK (BIT_ULL(WS_SPLIT_OFFER_BITS) - 1)
#define WS_SPLIT_VERSION_MASK (BIT_ULL(WS_SPLIT_TOP_SHIFT) - 1 - WS_SPLIT_OFFER_MASK)

/*
 * The offer is the number of public tasks. It has the flag WS_SPLIT_HALVED if the owner has
 * already kept half of its tasks back, in which case a thief may take the whole offer.
 */
#define WS_SPLIT_HALVED BIT_ULL(WS_SPLIT_OFFER_BITS - 1)
#define WS_SPLIT_MAX_PUBLIC (WS_SPLIT_HALVED - 1)

static_assert(WS_SPLIT_TOP_SHIFT + WS_SPLIT_TOP_BITS == 64, "state is one word");

#define WS_SPLIT_INVALID_FLOOR U64_MAX
#define WS_SPLIT_INVALID_LIMIT 0

/*
 * An owner that had to be rescued probably runs long tasks, so it shares at
 * every push for a while. If it does not, this many slow pushes cost it about
 * as much as the rescue cost the thief.
 */
#define WS_SPLIT_EAGER_PUSHES 1024

/* A thief polls this often for an answer. That takes about a microsecond, or a few cache misses. */
#define WS_SPLIT_ANSWER_POLLS 32

/*
 * The owner takes back only an eighth of the public tasks at a time, because a thief may be
 * copying them.
 */
#define WS_SPLIT_TAKE_BACK 8

static u64 ws_split_count(u64 state)
{
	return state & WS_SPLIT_MAX_PUBLIC;
}

static u64 ws_split_top(u64 state)
{
	return state >> WS_SPLIT_TOP_SHIFT;
}

/* Count the tasks from top up to @bottom. The count is -1 while the owner pops an empty queue. */
static s64 ws_split_length_to(u64 state, u64 bottom)
{
	return (s64)((bottom + 1 - ws_split_top(state)) & WS_SPLIT_TOP_MASK) - 1;
}

/*
 * Return @state with a new @offer. The version rises, unless the offer was not empty and does
 * not grow. In that case a thief's copies of the remaining public tasks are still good, and no
 * rescue can be under way.
 */
static u64 ws_split_with_offer(u64 state, u64 offer)
{
	const u64 count = ws_split_count(state);
	const u64 step = !count || ws_split_count(offer) > count ? BIT_ULL(WS_SPLIT_OFFER_BITS) : 0;

	return ws_split_top(state) << WS_SPLIT_TOP_SHIFT |
	       ((state + step) & WS_SPLIT_VERSION_MASK) | offer;
}

static u64 ws_split_read(const struct ws_queue *queue, int field)
{
	return READ_ONCE(*queue->field[field]);
}

static void ws_split_write(const struct ws_queue *queue, int field, u64 value)
{
	WRITE_ONCE(*queue->field[field], value);
}

static u64 ws_split_state(const struct ws_queue *queue)
{
	/* See the slots and the bounds as of this state. Pairs with every CAS on state. */
	return smp_load_acquire(queue->field[WS_SPLIT_STATE]);
}

static bool ws_split_change(const struct ws_queue *queue, u64 state, u64 next)
{
	return cmpxchg(queue->field[WS_SPLIT_STATE], state, next) == state;
}

static void ws_split_invalidate(const struct ws_queue *queue)
{
	ws_split_write(queue, WS_SPLIT_FLOOR, WS_SPLIT_INVALID_FLOOR);
	ws_split_write(queue, WS_SPLIT_LIMIT, WS_SPLIT_INVALID_LIMIT);
}

static bool ws_split_bounds_invalid(const struct ws_queue *queue)
{
	return ws_split_read(queue, WS_SPLIT_LIMIT) == WS_SPLIT_INVALID_LIMIT;
}

/* Decide how many of the @spare oldest tasks to offer, given the present offer in @state. */
static u64 ws_split_offer(u64 state, u64 spare, bool asked, bool eager)
{
	const u64 count = ws_split_count(state);

	if (eager)
		return min_t(u64, spare, WS_SPLIT_MAX_PUBLIC);
	if (count > spare)
		return (spare - DIV_ROUND_UP(spare, WS_SPLIT_TAKE_BACK)) |
		       (state & WS_SPLIT_HALVED);
	if (asked && !count)
		return min_t(u64, (spare + 1) / 2, WS_SPLIT_MAX_PUBLIC) | WS_SPLIT_HALVED;
	return state & WS_SPLIT_OFFER_MASK;
}

/*
 * Owner: move the split point to @bottom or below, answer any request, and make the bounds
 * valid. The slot at @bottom is the one being pushed or popped. If a thief changed @state
 * first, leave the bounds invalid and return false.
 */
static bool ws_split_move_point(const struct ws_queue *queue, u64 state, u64 bottom)
{
	const u64 spare = ws_split_length_to(state, bottom), top = bottom - spare;
	const bool asked = ws_split_read(queue, WS_SPLIT_ASKED);
	u64 limit = top + queue->mask + 1, count = ws_split_count(state), offer;
	bool eager;

	/* If the split point is not where we left it, a thief has rescued our tasks. */
	if (top + count != ws_split_read(queue, WS_SPLIT_EDGE))
		ws_split_write(queue, WS_SPLIT_EAGER, WS_SPLIT_EAGER_PUSHES);
	eager = ws_split_read(queue, WS_SPLIT_EAGER);
	offer = ws_split_offer(state, spare, asked, eager);
	count = ws_split_count(offer);

	/* If we are eager, or owe a thief an answer, make the next push take the slow path too. */
	if (eager || (asked && !count))
		limit = min_t(u64, limit, bottom + 1);

	/* Without a heavy barrier, floor stays invalid, and the CAS below fences every pop. */
	ws_split_write(queue, WS_SPLIT_FLOOR,
		       queue->set->fenced ? WS_SPLIT_INVALID_FLOOR : top + count);
	ws_split_write(queue, WS_SPLIT_LIMIT, limit);
	if (!ws_split_change(queue, state, ws_split_with_offer(state, offer))) {
		ws_split_invalidate(queue);
		return false;
	}
	ws_split_write(queue, WS_SPLIT_EDGE, top + count);

	if (asked && count)
		ws_split_write(queue, WS_SPLIT_ASKED, 0);
	else if (!asked && ws_split_read(queue, WS_SPLIT_ASKED))
		ws_split_invalidate(queue); /* we may have undone a new thief's invalidation */
	return true;
}

bool ws_split_make_room(const struct ws_queue *queue, u64 bottom)
{
	u64 state, eager;
	bool room;

	do {
		state = ws_split_state(queue);
		room = ws_split_length_to(state, bottom) <= (s64)queue->mask;
		if (!room && !ws_split_bounds_invalid(queue))
			return false;
	} while (!ws_split_move_point(queue, state, bottom));

	eager = ws_split_read(queue, WS_SPLIT_EAGER);
	if (eager)
		ws_split_write(queue, WS_SPLIT_EAGER, eager - 1);
	return room;
}

bool ws_split_claim(const struct ws_queue *queue, u64 bottom)
{
	u64 state;

	do {
		state = ws_split_state(queue);
		if (ws_split_length_to(state, bottom) < 0)
			return false;
	} while (!ws_split_move_point(queue, state, bottom));

	if (queue->set->counting)
		ws_count(queue->counters, pop_slow, 1);
	return true;
}

/* Owner: make the slots written below @bottom part of the queue. */
static void ws_split_append(const struct ws_queue *queue, u64 bottom)
{
	/* A rescue may publish even the newest task, so move the split point before bottom. */
	while (!ws_split_move_point(queue, ws_split_state(queue), bottom - 1))
		;
	ws_split_raise(queue->field[WS_SPLIT_BOTTOM], bottom);
}

static u32 ws_split_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 bottom = ws_split_read(queue, WS_SPLIT_BOTTOM);
	const u64 room = queue->mask + 1 - ws_split_length_to(ws_split_state(queue), bottom);
	const u32 fit = ws_queue_write(queue, bottom, room, tasks, count);

	if (fit)
		ws_split_append(queue, bottom + fit);
	return fit;
}

/*
 * A thread other than the owner reads @state first and @bottom later, so the two may not
 * agree. Return the length that they imply, or 0 if that length is impossible.
 */
static u64 ws_split_checked_length(const struct ws_queue *queue, u64 state, u64 bottom)
{
	const u64 length = ws_split_length_to(state, bottom);

	return length <= queue->mask + 1 ? length : 0;
}

static u64 ws_split_length_under(const struct ws_queue *queue, u64 state)
{
	return ws_split_checked_length(queue, state, ws_split_read(queue, WS_SPLIT_BOTTOM));
}

static u64 ws_split_length(const struct ws_queue *queue)
{
	return ws_split_length_under(queue, ws_split_read(queue, WS_SPLIT_STATE));
}

static u64 ws_split_reachable(const struct ws_queue *queue)
{
	return ws_split_count(ws_split_read(queue, WS_SPLIT_STATE));
}

/* A thief that takes a batch passes some of it on, so one is enough for any offer. */
static u64 ws_split_steals(const struct ws_queue *queue)
{
	const u64 reachable = ws_split_reachable(queue);

	return queue->set->steal_half ? !!reachable : reachable;
}

static u64 ws_split_hidden(const struct ws_queue *queue)
{
	const u64 state = ws_split_read(queue, WS_SPLIT_STATE);
	const u64 length = ws_split_length_under(queue, state);

	return length - min_t(u64, length, ws_split_count(state));
}

/* Thief: publish the private region of an owner that does not answer. */
static void ws_split_rescue(const struct ws_queue *victim, struct ws_steal_result *stolen)
{
	const u64 state = ws_split_state(victim);
	u64 bottom, count;

	if (ws_split_count(state))
		return;
	ws_split_invalidate(victim);
	/*
	 * Either we see a pop's lower bottom, or that pop sees the invalid floor. Pairs with
	 * ws_light_barrier() in ws_split_pop().
	 */
	ws_heavy_barrier(victim->owner);
	/* See the tasks below bottom. Pairs with the release in ws_split_raise(). */
	bottom = smp_load_acquire(victim->field[WS_SPLIT_BOTTOM]);

	count = min_t(u64, ws_split_checked_length(victim, state, bottom), WS_SPLIT_MAX_PUBLIC);
	if (count && ws_split_change(victim, state, ws_split_with_offer(state, count)))
		stolen->rescued += count;
}

/* Where a heavy barrier interrupts every CPU, the rescues of all queues must keep apart. */
static bool ws_split_take_turn(const struct ws_queue_set *set, u64 now)
{
	u64 last;

	if (!set->rescue_gap_ns)
		return true;
	last = READ_ONCE(*set->rescued_ns);
	return (s64)(now - last) >= (s64)set->rescue_gap_ns &&
	       cmpxchg(set->rescued_ns, last, now) == last;
}

/*
 * Thief: ask the owner for work, by invalidating its bounds. However many thieves there are,
 * at most one disturbs the owner in each rescue_ns. If a request is that old and the bounds
 * are valid, the owner saw it but had nothing to spare, so the thief asks again. If they are
 * still invalid, the owner has not touched its queue, so the thief rescues its tasks.
 */
static void ws_split_ask(const struct ws_queue *victim, struct ws_steal_result *stolen)
{
	const u64 asked = ws_split_read(victim, WS_SPLIT_ASKED), patience = victim->set->rescue_ns;
	bool silent;

	if (asked && (!patience || (s64)(stolen->now - asked) < (s64)patience))
		return;
	silent = asked && ws_split_bounds_invalid(victim);
	if (silent && (!ws_split_length(victim) || !ws_split_take_turn(victim->set, stolen->now)))
		return;
	if (cmpxchg(victim->field[WS_SPLIT_ASKED], asked, stolen->now | 1) != asked)
		return;

	if (silent)
		ws_split_rescue(victim, stolen);
	else
		ws_split_invalidate(victim);
}

/*
 * Thief: ask for work, and return the victim's state. A busy owner answers at once, so the
 * first thief to ask waits a moment for the answer.
 */
static u64 ws_split_request(const struct ws_queue *victim, struct ws_steal_result *stolen)
{
	u32 polls = ws_split_read(victim, WS_SPLIT_ASKED) ? 0 : WS_SPLIT_ANSWER_POLLS;
	u64 state;

	ws_split_ask(victim, stolen);
	while (!ws_split_count(state = ws_split_state(victim)) && polls--)
		cpu_relax();
	return state;
}

/*
 * Thief: claim up to @wanted tasks that it copied under @state, and return how many it got. If
 * only the offer has changed since then, the copies are still good, so it tries again.
 */
static u64 ws_split_take(const struct ws_queue *victim, u64 state, u64 wanted)
{
	for (;;) {
		const u64 taken = min_t(u64, wanted, ws_split_count(state));
		u64 found;

		if (!taken)
			return 0;
		found = cmpxchg(victim->field[WS_SPLIT_STATE], state,
				state + (taken << WS_SPLIT_TOP_SHIFT) - taken);
		if (found == state)
			return taken;
		if ((found ^ state) & ~WS_SPLIT_OFFER_MASK)
			return 0;
		state = found;
	}
}

static enum ws_steal_outcome ws_split_steal(const struct ws_queue *victim,
					    const struct ws_queue *own,
					    struct ws_steal_result *stolen)
{
	const u64 bottom = ws_split_read(own, WS_SPLIT_BOTTOM);
	u64 state = ws_split_state(victim), taken = 1;

	if (!ws_split_count(state))
		state = ws_split_request(victim, stolen);
	if (!ws_split_count(state))
		return WS_STEAL_EMPTY;
	if (victim->set->steal_half)
		taken = DIV_ROUND_UP(ws_split_count(state), state & WS_SPLIT_HALVED ? 1 : 2);

	/*
	 * Copy the tasks before the CAS lets the owner reuse their slots. The copies lie above
	 * our own bottom, so no other thread can see them yet.
	 */
	ws_queue_copy(own, bottom, victim, ws_split_top(state), taken);
	taken = ws_split_take(victim, state, taken);
	if (!taken)
		return WS_STEAL_CONTENDED;

	stolen->moved = taken - 1;
	ws_slot_read(stolen->task.word, ws_queue_slot(own, bottom + stolen->moved), own->words);
	if (stolen->moved)
		ws_split_append(own, bottom + stolen->moved);
	return WS_STEAL_SUCCESS;
}

/*
 * The low bits of @origin set top and the version. Indices start above 2^32, so that a valid
 * limit is never 0.
 */
static void ws_split_init(const struct ws_queue *queue, u64 origin)
{
	const u64 top = (u32)origin + BIT_ULL(32);

	ws_split_write(queue, WS_SPLIT_BOTTOM, top);
	ws_split_write(queue, WS_SPLIT_EDGE, top);
	ws_split_write(queue, WS_SPLIT_STATE,
		       top << WS_SPLIT_TOP_SHIFT |
			       (origin << WS_SPLIT_OFFER_BITS & WS_SPLIT_VERSION_MASK));
	ws_split_invalidate(queue);
}

static const struct ws_field ws_split_fields[] = {
	[WS_SPLIT_BOTTOM] = { "bottom", "owner", 1 }, [WS_SPLIT_EDGE] = { "edge", "owner", 1 },
	[WS_SPLIT_EAGER] = { "eager", "owner", 1 },   [WS_SPLIT_FLOOR] = { "floor", "askers", 1 },
	[WS_SPLIT_LIMIT] = { "limit", "askers", 1 },  [WS_SPLIT_STATE] = { "state", "thieves", 1 },
	[WS_SPLIT_ASKED] = { "asked", "thieves", 1 },
};

const struct ws_design ws_split_design = {
	.name = "split",
	.meaning = "an unfenced private region, shared on request or rescued by a thief",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW | WS_HAS_HALF | WS_HAS_RESCUE,
	.fields = ws_split_fields,
	.nr_fields = ARRAY_SIZE(ws_split_fields),
	.init = ws_split_init,
	.fill = ws_split_fill,
	.steal = ws_split_steal,
	.ask = ws_split_ask,
	.reachable = ws_split_reachable,
	.length = ws_split_length,
	.steals = ws_split_steals,
	.hidden = ws_split_hidden,
};
