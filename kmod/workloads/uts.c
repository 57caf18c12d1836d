// SPDX-License-Identifier: GPL-2.0
/*
 * Unbalanced Tree Search (Olivier and others, LCPC 2006), using only integers.
 *
 * A node is a SHA-1 digest. Its last 31 bits are a random draw, which decides how many
 * children it has. Every tree has geometric levels and then binomial ones, though it may lack
 * either kind. A task holds a node's digest and depth. The root's task is different: it has
 * depth 0, and holds the index of the next child to push.
 */
#include "task/loop.h"
#include "workloads/common.h"
#include "workloads/sha1.h"
#include "workloads/table.h"

#define WS_UTS_DRAWS BIT_ULL(31)
#define WS_UTS_MAX_CHILDREN 100 /* as in UTS, for all but a binomial root */
#define WS_UTS_MAX_LEVELS 1000
#define WS_UTS_STACK (256 << 10) /* tasks in the sequential traversal; T3L needs 35,802 */

enum {
	WS_UTS_NODES,
	WS_UTS_DEPTH,
	WS_UTS_LEAVES
};

/* The forms. The published trees come first. */
enum ws_uts_form {
	WS_UTS_T1,
	WS_UTS_T3,
	WS_UTS_T6,
	WS_UTS_T1L,
	WS_UTS_T3L,
	WS_UTS_BIN,
	WS_UTS_FIXED,
	WS_UTS_LINEAR,
	WS_UTS_HYBRID,
};

struct ws_uts_tree {
	enum ws_uts_form rule;
	u32 b, d, q, m, seed;
	u64 published[3];
};

static const struct ws_uts_tree ws_uts_published[] = {
	[WS_UTS_T1] = { WS_UTS_FIXED, 4, 10, 0, 0, 19, { 4130071, 10, 3305118 } },
	[WS_UTS_T3] = { WS_UTS_BIN, 2000, 0, 124875000, 8, 42, { 4112897, 1572, 3599034 } },
	[WS_UTS_T6] = { WS_UTS_HYBRID, 4, 8, 234375000, 4, 1, { 3443, 42, 2575 } },
	[WS_UTS_T1L] = { WS_UTS_FIXED, 4, 13, 0, 0, 29, { 102181082, 13, 81746377 } },
	[WS_UTS_T3L] = { WS_UTS_BIN, 2000, 0, 200014000, 5, 7, { 111345631, 17844, 89076904 } },
};

/* A node has one child for each threshold at or below its draw. No draw reaches the last one. */
struct ws_uts_level {
	u32 thresholds[WS_UTS_MAX_CHILDREN + 1];
};

struct ws_uts {
	u32 nr_levels;		/* geometric ones */
	u32 binomial_threshold; /* below them, a node with a smaller draw has children */
	u32 binomial_children;
	u32 root_children;
	struct ws_digest root;
	struct ws_task *stack;
	struct ws_uts_level levels[];
};

static __always_inline u32 ws_uts_children(const struct ws_uts *uts, u32 low, u32 depth)
{
	u32 draw = low % WS_UTS_DRAWS, children = 0;

	if (depth >= uts->nr_levels)
		return draw < uts->binomial_threshold ? uts->binomial_children : 0;
	while (draw >= uts->levels[depth].thresholds[children])
		children++;
	return children;
}

static __always_inline u32 ws_uts_depth(const struct ws_task *task)
{
	return task->word[2] >> 32;
}

static __always_inline struct ws_digest ws_uts_digest(const struct ws_task *task)
{
	return (struct ws_digest){ task->word[0], task->word[1], task->word[2] };
}

/* The depth saturates instead of wrapping, since a depth of 0 would make the child a root. */
static __always_inline struct ws_task ws_uts_child(const struct ws_digest *parent, u32 depth,
						   u32 index)
{
	u64 below = depth + (depth < U32_MAX);
	struct ws_digest child;

	ws_sha1_child(&child, parent, index);
	return (struct ws_task){ { child.high, child.middle, below << 32 | child.low } };
}

static __always_inline void ws_uts_count(u64 *tally, u32 depth, u32 children)
{
	tally[WS_UTS_NODES]++;
	if (children)
		return;
	tally[WS_UTS_LEAVES]++;
	tally[WS_UTS_DEPTH] = max_t(u64, tally[WS_UTS_DEPTH], depth);
}

static __always_inline void ws_uts_task(struct ws_task_context *context, const struct ws_task *task)
{
	const struct ws_uts *uts = context->state;
	u32 depth = ws_uts_depth(task), next = 0, end;
	struct ws_digest node;

	if (likely(depth)) {
		end = ws_uts_children(uts, task->word[2], depth);
		ws_uts_count(context->tally, depth, end);
		if (!end)
			return;
		node = ws_uts_digest(task);
	} else {
		node = uts->root;
		next = task->word[0];
		end = min_t(u32, uts->root_children, next + WS_UTS_MAX_CHILDREN);
		if (end < uts->root_children)
			ws_suspend(context, &(struct ws_task){ { end } });
		else
			ws_uts_count(context->tally, 0, end);
	}
	ws_weigh(context, end - next);
	for (; next < end; next++) {
		struct ws_task child = ws_uts_child(&node, depth, next);

		ws_push(context, &child);
	}
}

WS_DEFINE_LOOPS(uts, 3, ws_uts_task, ANY_LEVEL);
WS_DEFINE_ITEM(uts, 3, ws_uts_task);

static int ws_uts_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	struct ws_uts *uts = job->state;
	u64 tally[WS_MAX_ANSWERS] = {};
	struct ws_task *stack, *top;

	if (!uts->stack)
		uts->stack = ws_job_alloc(job, WS_UTS_STACK * sizeof(*stack), "workload: stack");
	stack = uts->stack;
	if (!stack)
		return -ENOMEM;
	ws_uts_count(tally, 0, uts->root_children);
	for (u32 branch = 0; branch < uts->root_children; branch++) {
		stack[0] = ws_uts_child(&uts->root, 0, branch);
		for (top = stack + 1; top > stack;) {
			u32 depth = ws_uts_depth(--top);
			u32 children = ws_uts_children(uts, top->word[2], depth);
			struct ws_digest node;

			ws_uts_count(tally, depth, children);
			if (ws_job_stopped(job, tally[WS_UTS_NODES]))
				return -EINTR;
			if (!children)
				continue;
			if (top - stack + children > WS_UTS_STACK)
				return -E2BIG;
			node = ws_uts_digest(top);
			for (u32 i = 0; i < children; i++)
				*top++ = ws_uts_child(&node, depth, i);
		}
	}
	memcpy(answers, tally, sizeof(tally));
	return 0;
}

/*
 * Work out the thresholds of a level whose nodes have @over / @under children on average. With
 * r = mean / (1 + mean), UTS gives a node k or more children if its draw u has 1 - u <= r^k.
 * We keep 2^31 r^k to 96 fractional bits, which gives the same whole part as exact arithmetic.
 */
static void ws_uts_fill_level(struct ws_uts_level *level, u32 over, u32 under)
{
	u64 limbs[4] = { WS_UTS_DRAWS }; /* the most significant first */

	for (u32 k = 0; k < WS_UTS_MAX_CHILDREN; k++) {
		u64 carry = 0;

		for (u32 i = ARRAY_SIZE(limbs) - 1; i; i--) {
			carry += limbs[i] * over;
			limbs[i] = (u32)carry;
			carry >>= 32;
		}
		limbs[0] = limbs[0] * over + carry;
		carry = 0;
		for (u32 i = 0; i < ARRAY_SIZE(limbs); i++) {
			carry = carry << 32 | limbs[i];
			limbs[i] = carry / (over + under);
			carry %= over + under;
		}
		level->thresholds[k] = WS_UTS_DRAWS - limbs[0];
	}
	level->thresholds[WS_UTS_MAX_CHILDREN] = WS_UTS_DRAWS;
}

static struct ws_uts_tree ws_uts_tree_of(const struct ws_shape *shape)
{
	const u64 *key = shape->key;

	switch (shape->form) {
	case WS_UTS_BIN:
		return (struct ws_uts_tree){ shape->form, key[0], .q = key[1], key[2], key[3] };
	case WS_UTS_FIXED:
	case WS_UTS_LINEAR:
		return (struct ws_uts_tree){ shape->form, key[0], key[1], .seed = key[2] };
	case WS_UTS_HYBRID:
		return (struct ws_uts_tree){ shape->form, key[0], key[1],
					     .q = key[2], key[3], key[4] };
	default:
		return ws_uts_published[shape->form];
	}
}

static u32 ws_uts_nr_levels(const struct ws_uts_tree *tree)
{
	return tree->rule == WS_UTS_HYBRID ? DIV_ROUND_UP(tree->d, 2) : tree->d;
}

static size_t ws_uts_bytes(const struct ws_uts_tree *tree)
{
	return sizeof(struct ws_uts) + ws_uts_nr_levels(tree) * sizeof(struct ws_uts_level);
}

/* A custom tree has no published answer. Without the checksum, a sequential run must supply one. */
static bool ws_uts_needs_answer(const struct ws_job_params *params)
{
	return params->shape.form >= WS_UTS_BIN && !params->full_check;
}

static int ws_uts_plan(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		       struct ws_error *error)
{
	struct ws_uts_tree tree = ws_uts_tree_of(&params->shape);

	*bytes = ws_uts_bytes(&tree);
	if (ws_uts_needs_answer(params))
		*bytes += WS_UTS_STACK * sizeof(struct ws_task);
	return 0;
}

static int ws_uts_setup(struct ws_job *job)
{
	struct ws_uts_tree tree = ws_uts_tree_of(job->shape);
	struct ws_uts *uts = ws_job_alloc(job, ws_uts_bytes(&tree), "workload: tree");

	if (!uts)
		return -ENOMEM;
	uts->nr_levels = ws_uts_nr_levels(&tree);
	for (u32 depth = 0; depth < uts->nr_levels; depth++) {
		u32 share = tree.rule == WS_UTS_FIXED ? tree.d : tree.d - depth;

		ws_uts_fill_level(&uts->levels[depth], tree.b * share, tree.d);
		if (ws_limits_poll(job->limits))
			return -EINTR;
	}
	uts->binomial_threshold = DIV_ROUND_UP(tree.q * WS_UTS_DRAWS, WS_FRACTION_ONE);
	uts->binomial_children = tree.m;
	ws_sha1_root(&uts->root, tree.seed);
	uts->root_children = tree.rule == WS_UTS_BIN ? tree.b :
						       ws_uts_children(uts, uts->root.low, 0);
	job->state = uts;
	if (tree.published[WS_UTS_NODES]) {
		memcpy(job->expected, tree.published, sizeof(tree.published));
		job->expected_tasks = tree.published[WS_UTS_NODES];
	} else if (ws_uts_needs_answer(&job->params)) {
		/* A tree too deep for the stack is probably endless. */
		int err = ws_uts_sequential(job, job->expected);

		return err == -E2BIG ? 0 : err;
	}
	return 0;
}

/* clang-format off */
#define WS_UTS_B(value) \
	WS_NUMBER_KEY("b", 1, WS_UTS_MAX_CHILDREN, value, "mean children of the root")
#define WS_UTS_D(value, meaning) WS_NUMBER_KEY("d", 1, WS_UTS_MAX_LEVELS, value, meaning)
#define WS_UTS_Q(value) \
	{ "q", WS_VALUE_FRACTION, 0, WS_FRACTION_ONE, value, "chance of having children" }
#define WS_UTS_M(value) \
	WS_NUMBER_KEY("m", 1, WS_UTS_MAX_CHILDREN, value, "children of a node that has any")
#define WS_UTS_SEED(value) WS_NUMBER_KEY("seed", 0, U32_MAX, value, "picks the tree")
/* clang-format on */

/* ws_uts_tree_of() relies on the order of the keys. */
static const struct ws_form ws_uts_forms[] = {
	[WS_UTS_T1] = { .name = "T1", .meaning = "a shallow, bushy tree of 4.1 million nodes" },
	[WS_UTS_T3] = { .name = "T3", .meaning = "a deep, very uneven tree of 4.1 million nodes" },
	[WS_UTS_T6] = { .name = "T6",
			.meaning = "a tree of 3,443 nodes, small enough for an emulator" },
	[WS_UTS_T1L] = { .name = "T1L", .meaning = "like T1, with 102 million nodes" },
	[WS_UTS_T3L] = { .name = "T3L", .meaning = "like T3, with 111 million nodes" },
	[WS_UTS_BIN] = { .name = "bin",
			 .meaning = "a binomial tree: below the root, m children or none",
			 WS_KEY_LIST(WS_COUNT_KEY("b", 1, BIT(30), 2000, "children of the root"),
				     WS_UTS_Q(124875000), WS_UTS_M(8), WS_UTS_SEED(42)) },
	[WS_UTS_FIXED] = { .name = "fixed",
			   .meaning = "a geometric tree with the same mean at every depth",
			   WS_KEY_LIST(WS_UTS_B(4), WS_UTS_D(10, "greatest depth"),
				       WS_UTS_SEED(19)) },
	[WS_UTS_LINEAR] = { .name = "linear",
			    .meaning = "a geometric tree whose mean falls to 0 at depth d",
			    WS_KEY_LIST(WS_UTS_B(4), WS_UTS_D(20, "greatest depth"),
					WS_UTS_SEED(34)) },
	[WS_UTS_HYBRID] = { .name = "hybrid",
			    .meaning = "linear near the root, and binomial below",
			    WS_KEY_LIST(WS_UTS_B(4),
					WS_UTS_D(8, "twice the depth at which the rule changes"),
					WS_UTS_Q(234375000), WS_UTS_M(4), WS_UTS_SEED(1)) },
};

const struct ws_workload ws_uts_workload = {
	.name = "uts",
	.forms = ws_uts_forms,
	.nr_forms = ARRAY_SIZE(ws_uts_forms),
	.words = 3,
	.answers = { { .name = "nodes" },
		     { .name = "depth", .greatest = true },
		     { .name = "leaves" } },
	.loops = &ws_uts_loops,
	.item = ws_uts_item,
	.plan = ws_uts_plan,
	.setup = ws_uts_setup,
	.sequential = ws_uts_sequential,
	.seed = ws_seed_first,
};
