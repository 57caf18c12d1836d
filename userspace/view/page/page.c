// SPDX-License-Identifier: GPL-2.0
/* The page: the answers, then the evidence for each, and last the machine. */
#include "page_style.h"
#include "util/process.h"
#include "view/page/page.h"

/* Only these keys are shown, so that nothing which a user has added to a file can leak. */
static const char *const facts[][2] = {
	{ "cpu", "processor" },
	{ "architecture", "architecture" },
	{ "cpus", "CPUs" },
	{ "cores", "cores" },
	{ "caches", "last-level caches" },
	{ "nodes", "nodes" },
	{ "line_bytes", "bytes in a cache line" },
	{ "memory_bytes", "memory" },
	{ "hypervisor", "hypervisor" },
	{ "emulated", "emulated" },
	{ "cpu_quota", "CPU quota" },
	{ "governor", "governor" },
	{ "boost", "boost" },
	{ "kernel", "kernel" },
	{ "host_kernel", "the host's kernel" },
	{ "preemption", "preemption" },
	{ "clocksource", "clock source" },
	{ "mitigations", "mitigations" },
	{ "compiler", "compiler" },
	{ "wsbench", "wsbench" },
};

static const char *name_machine(const struct ws_result *result)
{
	const u64 cpus = ws_json_count_at(result->machine, "cpus");

	return ws_phrase("%s%s", ws_json_string(result->machine, "cpu") ?: "an unknown CPU",
			 cpus == WS_UNKNOWN ? "" :
					      ws_phrase(", %llu CPU%s", cpus, ws_plural(cpus)));
}

/* With several files, say which of them a part of the page is from. */
static const char *name_source(const struct ws_page_source *source)
{
	return ws_phrase("%s: %s", basename(source->path ?: ""), name_machine(source->result));
}

static void print_head(FILE *out, const char *title)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n", out);
	fputs("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n", out);
	fprintf(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n",
		"default-src 'none'; style-src 'unsafe-inline'");
	fprintf(out, "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
		ws_html(title), WS_PAGE_STYLE, ws_html(title));
}

static void print_answer(FILE *out, const struct ws_section *section)
{
	fputs(ws_html(section->answer), out);
	if (*section->doubts)
		fprintf(out, " <small>%s</small>", ws_html(section->doubts));
}

static void print_answers(FILE *out, const struct ws_sections *sections, bool several)
{
	fputs("<dl id=\"answers\">\n", out);
	for (size_t i = 0; i < sections->count; i++) {
		const struct ws_section *section = sections->at[i];

		if (section->repeats)
			continue;
		fprintf(out, section->measured ? "<dt><a href=\"#s%2$zu\">%1$s</a>" : "<dt>%1$s",
			ws_html(section->question), i);
		if (several)
			fprintf(out, "<br><small>%s</small>",
				ws_html(section->step ? name_source(section->source) :
							name_machine(section->source->result)));
		fputs("</dt>\n<dd>", out);
		print_answer(out, section);
		fputs("</dd>\n", out);
	}
	fputs("</dl>\n<p class=\"aside\">Ratios are of medians, and hold for these workloads. ",
	      out);
	fputs("\"Cannot tell\" means that a difference may be noise or code alignment, ", out);
	fputs("not that there is none.</p>\n", out);
}

static void print_pictures(FILE *out, const struct ws_section *section)
{
	const bool curves = ws_has_speed_ups(&section->grid) &&
			    (!section->step || section->kind == WS_ANSWER_SCALING);

	(curves ? ws_draw_curves : ws_draw_bars)(out, &section->grid);
}

static int print_section(FILE *out, const struct ws_section *section, size_t index, bool several,
			 const char *baseline)
{
	char *output __free(free) = ws_need(strdup(ws_json_string(section->step, "output") ?: ""));
	const char *command = ws_section_command(section);
	const struct ws_view view = { &section->runs,
				      section->step ? ws_section_baseline(section) : baseline,
				      out };
	int status = WS_EXIT_OK;

	if (!section->measured && !command)
		return WS_EXIT_OK;
	fprintf(out, "<section id=\"s%zu\">\n<h2>%s</h2>\n", index, ws_html(section->question));
	if (several)
		fprintf(out, "<p class=\"aside\">%s</p>\n", ws_html(name_source(section->source)));
	fputs("<p class=\"answer\">", out);
	print_answer(out, section);
	fputs("</p>\n", out);
	if (section->runs.nr_runs) {
		print_pictures(out, section);
		fputs("<div class=\"summary\">\n", out);
		status = ws_print_variants(&view, WS_HTML);
		fputs("</div>\n", out);
	}
	if (*output) {
		fputs("<pre>", out);
		for (char *rest = output; rest;)
			fprintf(out, "%s\n", ws_html(strsep(&rest, "\n")));
		fputs("</pre>\n", out);
	}
	if (command)
		fprintf(out,
			"<p class=\"aside\">To repeat this:</p>\n<pre class=\"command\">%s</pre>\n",
			ws_html(command));
	fputs("</section>\n", out);
	return status;
}

static const char *format_fact(const char *key, const json_t *value)
{
	if (json_is_boolean(value))
		return json_is_true(value) ? "yes" : "no";
	if (!json_is_number(value))
		return json_string_value(value);
	return strcmp(key, "memory_bytes") ? ws_phrase("%g", json_number_value(value)) :
					     ws_format_bytes(json_number_value(value));
}

static void print_machine(FILE *out, const struct ws_page_source *source, bool several)
{
	const json_t *model = json_object_get(source->result->json, "model");

	if (several)
		fprintf(out, "<h3>%s</h3>\n", ws_html(name_source(source)));
	fputs("<dl>\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		const char *value =
			format_fact(facts[i][0],
				    json_object_get(source->result->machine, facts[i][0]));

		if (value)
			fprintf(out, "<dt>%s</dt><dd>%s</dd>\n", facts[i][1], ws_html(value));
	}
	if (ws_json_string(model, "description"))
		fprintf(out, "<dt>model</dt><dd>%s</dd>\n",
			ws_html(ws_json_string(model, "description")));
	fputs("</dl>\n", out);
}

int ws_print_page(FILE *out, const struct ws_page_source *sources, size_t count,
		  const char *baseline)
{
	struct ws_sections sections = {};
	char *text __free(free) = NULL;
	const bool several = count > 1;
	int status = WS_EXIT_OK;
	size_t size;
	FILE *page = ws_need(open_memstream(&text, &size));

	for (size_t i = 0; i < count; i++)
		ws_sections_add(&sections, &sources[i]);
	print_head(page, several ? ws_phrase("Work stealing: %zu results of wsbench", count) :
				   ws_phrase("Work stealing on %s", name_machine(sources->result)));
	print_answers(page, &sections, several);
	for (size_t i = 0; i < sections.count && !status; i++)
		status = print_section(page, sections.at[i], i, several, baseline);
	fprintf(page, "<section id=\"machine\">\n<h2>The machine%s</h2>\n", ws_plural(count));
	for (size_t i = 0; i < count; i++)
		print_machine(page, &sources[i], several);
	fputs("</section>\n</body>\n</html>\n", page);
	ws_sections_free(&sections);
	if (fclose(page))
		ws_need(NULL);
	if (!status)
		fwrite(text, 1, size, out);
	return status;
}

int ws_print_html(const struct ws_view *view)
{
	return ws_print_page(view->out, &(struct ws_page_source){ view->result }, 1,
			     view->baseline);
}
