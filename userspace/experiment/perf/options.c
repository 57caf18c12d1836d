// SPDX-License-Identifier: GPL-2.0
/* Reading perf's options as perf does: letters may be bundled, and long names cut short. */
#include <getopt.h>
#include <stdlib.h>

#include "experiment/perf/options.h"

/* What getopt_long() returns for a word that is no option, and for long names with no letter. */
enum {
	OPERAND = 1,
	CONTROL,
	ENDS_EARLY,
};

/* Every letter that takes a value is here, or its value would be read as more letters. */
static const char stat_letters[] = "-:ab:C:D:e:G:I:M:o:p:r:t:x:";
static const char record_letters[] = "-:ac:C:D:e:F:G:I::j:k:m:o:p:r:S::t:u:z::";

static const struct option names[] = { { "all-cpus", no_argument, NULL, 'a' },
				       { "compression-level", optional_argument, NULL, 'z' },
				       { "control", required_argument, NULL, CONTROL },
				       { "cpu", required_argument, NULL, 'C' },
				       { "delay", required_argument, NULL, 'D' },
				       { "interval-count", required_argument, NULL, ENDS_EARLY },
				       { "output", required_argument, NULL, 'o' },
				       { "repeat", required_argument, NULL, 'r' },
				       { "timeout", required_argument, NULL, ENDS_EARLY },
				       {} };

static int refuse_command(const char *word)
{
	return ws_complain(WS_EXIT_USAGE,
			   "%s: give perf no command; duration_ms= sets how long it watches", word);
}

static int take_option(struct ws_perf_options *options, int option, const char *word)
{
	switch (option) {
	case 'a':
	case 'C':
		options->has_target = true;
		return 0;
	case 'z':
		options->compresses = true;
		return 0;
	case 'o':
		if (!options->data) {
			options->counts = optarg;
			return 0;
		}
		options->data = optarg;
		if (strcmp(optarg, "-") != 0)
			return 0;
		return ws_complain(WS_EXIT_USAGE, "-o -: name a file, to keep the layout beside");
	case 'r':
		/* For perf record, -r sets a priority, which is harmless. */
		if (options->data)
			return 0;
		return ws_complain(WS_EXIT_USAGE,
				   "%s: perf cannot repeat a run; use rounds=", word);
	case 'D':
	case CONTROL:
		return ws_complain(WS_EXIT_USAGE, "%s: leave it out; wsbench enables perf", word);
	case ENDS_EARLY:
		return ws_complain(WS_EXIT_USAGE, "%s: leave it out; perf must see the whole run",
				   word);
	default:
		return 0;
	}
}

int ws_perf_read_options(struct ws_perf_options *options, bool record, char *const *words,
			 int count)
{
	const char *letters = record ? record_letters : stat_letters;
	char **argv = ws_need(calloc(count + 2, sizeof(*argv)));
	bool value_may_follow = false;
	int status = 0;

	*options = (struct ws_perf_options){ .data = record ? "perf.data" : NULL };
	argv[0] = "perf";
	memcpy(argv + 1, words, count * sizeof(*argv));
	optind = 0;
	while (!status) {
		const char *word = argv[optind ?: 1];
		int option = getopt_long(count + 1, argv, letters, names, NULL);

		if (option == -1)
			break;
		if (option == OPERAND && !value_may_follow)
			status = refuse_command(word);
		else
			status = take_option(options, option, word);
		/* perf has many more long names, and we do not know which of them take values. */
		value_may_follow = option == '?' && !strncmp(word, "--", 2) && !strchr(word, '=');
	}
	if (!status && optind <= count)
		status = refuse_command(argv[optind]);
	free(argv);
	return status;
}
