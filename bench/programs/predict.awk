# SPDX-License-Identifier: GPL-2.0
# Reports on the sorted samples of bench/programs/predict. Each line is a key and a value.

{ sample[$1, ++count[$1]] = $2 }

function median(key) {
	return (sample[key, int((count[key] + 1) / 2)] + sample[key, int(count[key] / 2) + 1]) / 2
}

function size(number) {
	return number < 0 ? -number : number
}

# Adds @value to the samples of @key, which stay sorted.
function add(key, value,    i) {
	for (i = ++count[key]; i > 1 && sample[key, i - 1] > value; i--)
		sample[key, i] = sample[key, i - 1]
	sample[key, i] = value
}

function worst(key) {
	return sample[key, count[key]]
}

function print_row(compiler, name, kind,    key, real, analyzed, run) {
	real = median((key = compiler ":" name) ":two")
	analyzed = 100 * (median(key ":analyzed") / real - 1)
	run = 100 * (median(key ":run") / real - 1)
	printf "%-9s %-6s %6.2f us %7.0f ms %8.0f ms %+7.0f%% %+6.0f%%\n", name, compiler,
	       median(key ":size"), median(key ":one"), real, analyzed, run
	add(kind "analyzed", size(analyzed))
	add(kind "run", size(run))
}

END {
	print "program   built  mean task one thread two threads  analyze     run"
	for (i = 1; i <= split(names " uts-fine", name); i++) {
		print_row("gcc", name[i], name[i] == "uts-fine" ? "fine" : "")
		print_row("clang", name[i], name[i] == "uts-fine" ? "fine" : "")
	}
	for (i = 1; i <= split("gcc clang", compiler); i++) {
		add("counted", 100 * size(median(compiler[i] ":sort:counted") - 1))
		key = compiler[i] ":microseconds"
		add("slowed", median(key ":recorded") / median(key ":one"))
	}
	printf "\nOn the six, analyze's median error is %.1f%% and its worst is %.1f%%.\n",
	       median("analyzed"), worst("analyzed")
	printf "For a run of the tasks, those are %.1f%% and %.1f%%.\n", median("run"), worst("run")
	printf "On uts-fine, it is off by %.0f%% at worst.\n", worst("fineanalyzed")
	printf "The sort's work over span is within %.1f%% of its own count.\n", worst("counted")
	printf "With tasks of %.2f us, recording takes %.2fx the time on one thread.\n",
	       median("gcc:microseconds:one") / 1000, worst("slowed")
	printf "For 10 million tasks, analyze needs %.2f seconds, with a peak of %.0f MiB.\n",
	       median("analyze:10000000") / 1000, median("memory:10000000") / 1024
	printf "Ten times the tasks take %.1fx as long.\n",
	       median("analyze:10000000") / median("analyze:1000000")
}
