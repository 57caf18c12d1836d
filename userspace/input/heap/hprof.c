// SPDX-License-Identifier: GPL-2.0
/*
 * The records of an HPROF file, read in one pass, so that it may come through a pipe. An instance
 * that comes before its class waits as raw bytes until the end. HotSpot writes no such instance.
 */
#include "input/heap/objects.h"
#include "port/resources.h"
#include "util/file.h"

enum {
	RECORD_SYMBOL = 0x01,
	RECORD_CLASS_NAME = 0x02,
	RECORD_DUMP = 0x0c,
	RECORD_LAST_PLAIN = 0x0e, /* the format defines every tag up to here, and the next two */
	RECORD_SEGMENT = 0x1c,
	RECORD_END = 0x2c,

	/* The sub-records of a dump or a segment. */
	ROOT_UNKNOWN = 0xff,
	OBJECT_CLASS = 0x20,
	OBJECT_INSTANCE = 0x21,
	OBJECT_ARRAY = 0x22,
	OBJECT_PRIMITIVES = 0x23,
	ANDROID_UNREACHABLE = 0x90,
	ANDROID_NO_DATA = 0xc3,
	ANDROID_HEAP_INFO = 0xfe,
};

/* A longer symbol is no name that anyone would want to read. */
#define LONGEST_NAME 1024

/* Sizes are held against the limits after this many records or elements. */
#define CHECK_PERIOD (1 << 16)

/* The path in a message is cut to its last bytes. */
#define NAME_SHOWN 60

struct reader {
	struct ws_dump dump;
	const struct ws_graph_request *request;
	struct ws_heap *heap;
	struct ws_objects objects;
	struct ws_symbols symbols;
	struct ws_log waiting; /* instances that came before their classes */
	u64 nr_waiting;
	u64 available; /* bytes of memory, when the read began */
	u64 steps;
	bool has_heap;
	bool in_segments;
};

static void check_size(struct reader *reader)
{
	const struct ws_objects *objects = &reader->objects;
	const struct ws_heap *heap = reader->heap;
	const u64 nodes = objects->nr_objects + reader->nr_waiting;
	const u64 held = objects->heads.size + objects->references.size + reader->waiting.size +
			 reader->symbols.text.size + heap->nr_classes * sizeof(*heap->classes) +
			 (reader->symbols.offsets.capacity + heap->root_tags.capacity) *
				 sizeof(struct ws_id_entry);
	const u64 memory = reader->request->memory;

	if (reader->dump.err)
		return;
	if (max_t(u64, nodes, heap->root_tags.count) > WS_HEAP_MAX_NODES ||
	    objects->nr_references > WS_HEAP_MAX_EDGES) {
		ws_dump_fail(&reader->dump,
			     "too large; the limits are %uM objects and %uM references",
			     WS_HEAP_MAX_NODES >> 20, WS_HEAP_MAX_EDGES >> 20);
	} else if (memory && ws_graph_bytes(nodes, objects->nr_references) > memory) {
		ws_dump_fail(&reader->dump, "too large for memory=%lluM after %llu objects; %s",
			     memory >> 20, nodes, "raise memory, as wsbench analyze advises");
	} else if (held + ws_objects_need(objects) > reader->available) {
		ws_dump_fail(&reader->dump,
			     "after %llu objects, it needs more than the %llu MiB %s", nodes,
			     reader->available >> 20, "of memory that this machine has free");
		reader->dump.err = -ENOMEM;
	}
}

static void step(struct reader *reader)
{
	if (unlikely(!(++reader->steps % CHECK_PERIOD)))
		check_size(reader);
}

static void add_instance(struct reader *reader, u64 id, const struct ws_heap_class *class,
			 const u8 *values, u32 size)
{
	if (unlikely(class->whole ? size != class->bytes : size < class->bytes)) {
		ws_dump_fail(
			&reader->dump,
			"the dump is corrupt: an instance has %u bytes, but its class says %llu",
			size, class->bytes);
		return;
	}
	ws_objects_refer(&reader->objects, id, WS_SLOT_CLASS, class->id);
	for (u32 i = 0; i < class->nr_offsets; i++)
		ws_objects_refer(&reader->objects, id, 1 + i,
				 ws_dump_id_at(&reader->dump, values + class->offsets[i]));
	ws_objects_add(&reader->objects, id, false);
}

static void read_instance(struct reader *reader)
{
	struct ws_dump *dump = &reader->dump;
	const u8 *head = ws_dump_bytes(dump, 2 * (dump->id_size + sizeof(u32)));
	const u64 id = ws_dump_id_at(dump, head);
	const u64 class_id = ws_dump_id_at(dump, head + dump->id_size + sizeof(u32));
	const u32 size = ws_big_u32(head + 2 * dump->id_size + sizeof(u32));
	struct ws_heap_class *class = ws_heap_class(reader->heap, class_id) ?:
					      ws_class_entry(reader->heap, class_id);
	const u8 *values;

	if (size > WS_DUMP_BUFFER) {
		ws_dump_fail(dump, "the dump is corrupt: no instance has %u bytes", size);
		return;
	}
	values = ws_dump_bytes(dump, size);
	reader->heap->objects[WS_OBJECT_INSTANCE]++;
	if (likely(class->laid_out) || ws_class_lay_out(dump, reader->heap, class, false)) {
		add_instance(reader, id, class, values, size);
		return;
	}
	ws_log_number(&reader->waiting, dump->record);
	ws_log_number(&reader->waiting, id);
	ws_log_number(&reader->waiting, class - reader->heap->classes);
	ws_log_number(&reader->waiting, size);
	ws_log_append(&reader->waiting, values, size);
	reader->nr_waiting++;
}

static void add_waiting_instances(struct reader *reader)
{
	const u8 *at = reader->waiting.bytes;

	for (; reader->nr_waiting && !reader->dump.err; reader->nr_waiting--, step(reader)) {
		struct ws_heap_class *class;
		u64 id, size;

		reader->dump.record = ws_log_next(&at);
		id = ws_log_next(&at);
		class = &reader->heap->classes[ws_log_next(&at)];
		size = ws_log_next(&at);
		if (class->laid_out || ws_class_lay_out(&reader->dump, reader->heap, class, true))
			add_instance(reader, id, class, at, size);
		at += size;
	}
	if (reader->waiting.size)
		explicit_bzero(reader->waiting.bytes, reader->waiting.size);
	ws_log_free(&reader->waiting);
}

static void read_array(struct reader *reader)
{
	struct ws_dump *dump = &reader->dump;
	const u64 id = ws_dump_id(dump);
	u32 length;

	ws_dump_u32(dump);
	length = ws_dump_u32(dump);
	ws_objects_refer(&reader->objects, id, WS_SLOT_CLASS, ws_dump_id(dump));
	for (; length && !dump->err; length--, step(reader))
		ws_objects_refer(&reader->objects, id, 1, ws_dump_id(dump));
	ws_objects_add(&reader->objects, id, true);
	reader->heap->objects[WS_OBJECT_ARRAY]++;
}

static void read_primitives(struct reader *reader, bool has_data)
{
	struct ws_dump *dump = &reader->dump;
	const u64 id = ws_dump_id(dump);
	u64 size;

	ws_dump_u32(dump);
	size = ws_dump_u32(dump);
	size *= ws_dump_type_size(dump, ws_dump_u8(dump));
	ws_dump_skip(dump, has_data ? size : 0);
	ws_objects_add(&reader->objects, id, false);
	reader->heap->objects[WS_OBJECT_PRIMITIVE_ARRAY]++;
}

/* How many bytes follow the id in a root's record, or -1 if @tag is not that of a root. */
static int root_remainder(const struct ws_dump *dump, u8 tag)
{
	switch (tag) {
	case ROOT_UNKNOWN:
	case 0x05:
	case 0x07:
	case 0x89 ... 0x8d:
		return 0;
	case 0x01:
		return (int)dump->id_size;
	case 0x04:
	case 0x06:
		return 4;
	case 0x02:
	case 0x03:
	case 0x08:
	case 0x8e:
		return 8;
	default:
		return -1;
	}
}

static void read_root(struct reader *reader, u8 tag)
{
	struct ws_dump *dump = &reader->dump;
	u64 id;

	if (root_remainder(dump, tag) < 0) {
		ws_dump_fail(dump, "the dump is corrupt: %#04x is not the tag of a heap record",
			     tag);
		return;
	}
	id = ws_dump_id(dump);
	ws_dump_skip(dump, root_remainder(dump, tag));
	ws_heap_add_root(reader->heap, id, tag);
	reader->heap->has_threads |= tag == WS_ROOT_THREAD;
	reader->heap->has_frames |= tag == WS_ROOT_FRAME;
}

static void read_sub_record(struct reader *reader)
{
	struct ws_dump *dump = &reader->dump;
	u8 tag;

	dump->record = ws_dump_offset(dump);
	tag = ws_dump_u8(dump);
	if (tag == OBJECT_INSTANCE)
		read_instance(reader);
	else if (tag == OBJECT_ARRAY)
		read_array(reader);
	else if (tag == OBJECT_PRIMITIVES || tag == ANDROID_NO_DATA)
		read_primitives(reader, tag == OBJECT_PRIMITIVES);
	else if (tag == OBJECT_CLASS)
		ws_class_read(dump, reader->heap, &reader->objects);
	else if (tag == ANDROID_HEAP_INFO || tag == ANDROID_UNREACHABLE)
		ws_dump_skip(dump, dump->id_size + (tag == ANDROID_HEAP_INFO ? sizeof(u32) : 0));
	else
		read_root(reader, tag);
	step(reader);
}

/* No record outside a dump has such a tag. */
static bool object_follows(struct ws_dump *dump)
{
	return ws_dump_fill(dump, 1) && *dump->at >= OBJECT_CLASS && *dump->at <= OBJECT_PRIMITIVES;
}

static void read_heap(struct reader *reader, u8 tag, u32 length)
{
	struct ws_dump *dump = &reader->dump;
	u64 end = ws_dump_offset(dump) + length;

	if (reader->has_heap && !(reader->in_segments && tag == RECORD_SEGMENT))
		ws_dump_fail(dump, "a second dump starts here; the file must hold only one");
	else if (!length && object_follows(dump))
		ws_dump_fail(dump,
			     "the dump was interrupted: this record's length was never written");
	reader->has_heap = true;
	reader->in_segments = tag == RECORD_SEGMENT;
	for (;;) {
		while (ws_dump_offset(dump) < end && !dump->err)
			read_sub_record(reader);
		if (dump->err || (ws_dump_offset(dump) == end && !object_follows(dump)))
			return;

		/* An old JVM wrote one record for any heap, so its length may have wrapped. */
		if (tag == RECORD_SEGMENT)
			ws_dump_fail(dump, "the dump is corrupt: its segment ends at offset %llu",
				     end);
		end += BIT_ULL(32);
	}
}

static void read_symbol(struct reader *reader, u32 length)
{
	struct ws_symbols *symbols = &reader->symbols;
	struct ws_dump *dump = &reader->dump;

	if (length - dump->id_size > LONGEST_NAME) {
		ws_dump_skip(dump, length);
		return;
	}
	length -= dump->id_size;
	ws_id_map_set(&symbols->offsets, ws_dump_id(dump), symbols->text.size + 1);
	ws_log_append(&symbols->text, ws_dump_bytes(dump, length), length);
	ws_log_append(&symbols->text, "", 1);
}

static void read_record(struct reader *reader)
{
	struct ws_dump *dump = &reader->dump;
	struct ws_heap_class *class;
	u32 length;
	u8 tag;

	dump->record = ws_dump_offset(dump);
	tag = ws_dump_u8(dump);
	ws_dump_u32(dump);
	length = ws_dump_u32(dump);
	if (tag == RECORD_DUMP || tag == RECORD_SEGMENT) {
		read_heap(reader, tag, length);
	} else if (tag == RECORD_SYMBOL) {
		read_symbol(reader, length);
	} else if (tag == RECORD_CLASS_NAME && length == 2 * (sizeof(u32) + dump->id_size)) {
		ws_dump_u32(dump);
		class = ws_class_entry(reader->heap, ws_dump_id(dump));
		ws_dump_u32(dump);
		class->symbol = ws_dump_id(dump);
	} else if (!tag) {
		ws_dump_fail(
			dump,
			"the dump is corrupt or unfinished: zeros stand where a record should");
	} else if (reader->in_segments && tag > RECORD_LAST_PLAIN && tag != RECORD_END) {
		ws_dump_fail(dump, "the dump is corrupt: %#04x is not the tag of a record", tag);
	} else {
		reader->in_segments &= tag != RECORD_END;
		ws_dump_skip(dump, length);
	}
	step(reader);
}

static void read_records(struct reader *reader)
{
	static const char version[] = WS_HPROF_MAGIC "1.0.2";
	struct ws_dump *dump = &reader->dump;
	const u8 *header = ws_dump_bytes(dump, sizeof(version));

	if (memcmp(header, version, sizeof(version) - 2) != 0 || header[sizeof(version) - 1])
		ws_dump_fail(dump, "this is not version 1.0 of HPROF's binary format");
	dump->id_size = ws_dump_u32(dump);
	if (dump->id_size != 4 && dump->id_size != 8)
		ws_dump_fail(dump, "the dump is corrupt: its ids have %u bytes, and not 4 or 8",
			     dump->id_size);
	ws_dump_skip(dump, sizeof(u64));
	while (ws_dump_fill(dump, 1))
		read_record(reader);

	if (!dump->err)
		dump->record = ws_dump_offset(dump);
	if (!reader->objects.nr_objects && !reader->nr_waiting)
		ws_dump_fail(dump,
			     "the file ends without any object: it is truncated, or no heap dump");
	if (reader->in_segments)
		ws_dump_fail(dump, "the dump is truncated: it lacks the record that ends it");
	add_waiting_instances(reader);
	check_size(reader);
}

static int build(struct reader *reader, struct ws_graph **graph, struct ws_notes *notes)
{
	const struct ws_dump *dump = &reader->dump;
	struct ws_heap *heap = reader->heap;
	u64 twice;
	int err;

	ws_classes_name(heap, &reader->symbols);
	err = ws_objects_build(&reader->objects, heap, graph, &twice);
	if (err == -EEXIST)
		return ws_fail(dump->error, -EINVAL,
			       "%s: the dump is corrupt: two objects have the id %#llx", dump->name,
			       twice);
	if (err)
		return ws_fail(dump->error, -EINVAL, "%s: the dump has no root", dump->name);
	if (heap->missing)
		ws_fail(&notes->lines[notes->count++], 0,
			"%s: left out %llu reference%s to objects that are not in the dump; %s",
			dump->name, heap->missing, ws_plural(heap->missing),
			"class data sharing alone causes up to a few thousand");
	if (heap->unmarked.matters)
		ws_fail(&notes->lines[notes->count++], 0,
			"%s: no root leads to %u of its %u objects, so they are not marked; %s",
			dump->name, heap->unmarked.unaccounted, (*graph)->nr_nodes,
			"they may be garbage, or held by something that the dump omits");
	return 0;
}

int ws_hprof_read(struct ws_graph **graph, FILE *file, const struct ws_graph_request *request,
		  struct ws_notes *notes, struct ws_error *error)
{
	const char *name = ws_input_name(request->path);
	u8 *buffer = ws_need(malloc(WS_DUMP_BUFFER));
	struct reader reader = {
		.dump = { file, name + strlen(name) - min_t(size_t, strlen(name), NAME_SHOWN),
			  error, .buffer = buffer, .at = buffer, .end = buffer },
		.request = request,
		.heap = ws_need(calloc(1, sizeof(*reader.heap))),
		.available = ws_available_memory(""),
	};
	int err;

	notes->count = 0;
	read_records(&reader);
	free(buffer);
	err = reader.dump.err ?: build(&reader, graph, notes);
	ws_objects_free(&reader.objects);
	ws_id_map_free(&reader.symbols.offsets);
	ws_log_free(&reader.symbols.text);
	if (!err && request->heap)
		*request->heap = reader.heap;
	else
		ws_heap_free(reader.heap);
	return err;
}
