/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of reading one edge list. preamble.c reads up to the first edge,
 * edge_list.c reads the edges, and review.c looks back over the whole file.
 */
#ifndef WS_READER_H
#define WS_READER_H

#include "input/edge_list.h"
#include "workloads/graph.h"

/*
 * builder.c:
 * Building a graph from edges that come in any order, between nodes with any 64-bit ids.
 */

#define WS_BUILDER_BATCH 256

/* The caller zeroes a builder and sets its three limits, which must not pass those of a graph. */
struct ws_builder {
	u32 max_nodes;
	u32 max_edges;
	u64 max_bytes; /* of the finished graph; 0 sets no limit */

	struct ws_graph *graph; /* so far, only nr_nodes and the ids */
	u32 *slots;		/* a hash table from id to node */
	size_t nr_slots;
	u32 *ends; /* each edge's target, after its source if the last edge had another */
	size_t nr_ends;
	size_t ends_capacity;
	u32 nr_edges;
	u32 last_source;	       /* as it stands in @ends */
	u64 pending[WS_BUILDER_BATCH]; /* ids that are yet to be looked up */
	u32 nr_pending;
};

/* These two give -E2BIG for too many nodes or edges, or -EFBIG for too many bytes. */
int __must_check ws_builder_add(struct ws_builder *builder, u64 source, u64 target);

/* Finish a graph that has at least one edge. The caller gives the sealed @graph to free(). */
int __must_check ws_builder_finish(struct ws_builder *builder, struct ws_graph **graph);

void ws_builder_release(struct ws_builder *builder);

#define WS_WANTED "give an edge list, with a source id and a target id on each line"

/* A line that was read earlier. A @number of 0 means none. */
struct ws_earlier {
	u64 number;
	u32 nr_cells;
};

/* The lines of one kind. */
struct ws_tally {
	u64 count;
	u64 first;
};

struct ws_reader {
	struct ws_lines lines;
	struct ws_builder builder;
	struct ws_choice choice;
	struct ws_columns columns; /* where the ends are, from the first edge on */
	bool fixed_separator;	   /* otherwise each line may have its own */
	u64 open_quote;		   /* the line on which an unfinished cell began */
	u64 skipped_bytes;	   /* in the lines that hold no edge */

	/* Above the first edge. */
	struct ws_header header; /* the last line that tells where the ends are */
	bool header_binds; /* it cannot be a title or a comment that happens to have the words */
	struct ws_header title; /* the last other line, which may be a header with unknown names */
	struct ws_tally titles; /* the header is among them, unless it is a comment */
	struct ws_excerpt first_title;
	struct ws_earlier suspect; /* a title that may be a damaged edge */
	struct ws_error suspicion; /* what to say if it is */

	/* The edges. */
	u64 nr_edges;
	struct ws_earlier first;
	u64 first_ids[3]; /* the third is 0 unless the line has three ids */
	u64 least_id;	  /* these two leave out the first edge */
	u64 greatest_id;
	u32 most_cells;
	struct ws_earlier all_ids; /* the first line with nothing but ids */

	/* What else the user is told of. */
	bool has_costs; /* the header, or an empty third cell, suggests that these are tasks */
	u64 undirected; /* the first line that says so */
	struct ws_tally node_rows; /* see ws_header.has_node_rows */
	struct ws_tally wide_rows; /* edges with more cells than the header */
	struct ws_tally edge_like_comments;
};

static inline void ws_tally_line(struct ws_tally *tally, const struct ws_lines *lines)
{
	if (!tally->count++)
		tally->first = lines->number;
}

/* Take a comment above the first edge. It may be a header, as SNAP's last one is. */
void ws_preamble_comment(struct ws_reader *reader, struct ws_span substance);

/*
 * Take any other line above the first edge. Returns 1 if it is the first @edge, 0 if it is
 * a title or a header, or -EINVAL.
 */
int __must_check ws_preamble_line(struct ws_reader *reader, struct ws_span line,
				  struct ws_edge_line *edge);

/*
 * These explain why the current @line is not an edge, and why the file has no edge at all.
 * They return -EINVAL.
 */
int ws_refuse_line(const struct ws_reader *reader, struct ws_span line,
		   const struct ws_edge_line *edge);
int ws_refuse_edgeless(const struct ws_reader *reader);

/* Record the shape of each @edge. Refuses a file that proves to be an adjacency list. */
int __must_check ws_review_edge(struct ws_reader *reader, struct ws_span line,
				const struct ws_edge_line *edge);

/* After the last line, refuse a file that is no edge list, or note what was assumed. */
int __must_check ws_review_file(const struct ws_reader *reader);

#endif
