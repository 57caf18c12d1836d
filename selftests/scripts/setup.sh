#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/setup, scripts/cache and `make run` on machines other than Debian. Stand-ins for dpkg, apt
# and sudo install and download nothing. Files in $system describe the pretended machine:
#
#   installed   the installed packages, as NAME,PROVIDES
#   archive     the packages of the distribution
#   lists       the packages that apt knows of; an update copies the archive here
#   calls       what apt-get was asked to change
#   sources     the sources from which scripts/cache tried to download

. "$(dirname "$0")/../lib/tap.sh"

export system="$tmp/system" XDG_CACHE_HOME="$tmp/cache" PATH="$tmp/bin:$PATH"
unset DEBIAN_MIRROR
mkdir "$system" "$tmp/bin"

# stand_in NAME < SCRIPT
stand_in() {
	{ echo '#!/bin/sh'; cat; } > "$tmp/bin/$1"
	chmod +x "$tmp/bin/$1"
}

# pretend INSTALLED ARCHIVE: a machine whose package lists are up to date.
pretend() {
	echo "$1" | xargs -n1 > "$system/installed"
	echo "$2" dpkg | xargs -n1 | tee "$system/lists" > "$system/archive"
	: > "$system/calls"
}

stand_in sudo << 'END'
exec "$@"
END

stand_in dpkg-query << 'END'
sed 's/^/installed /' "$system/installed"
END

stand_in apt-cache << 'END'
printf '%s\n' "$@" | grep -xFf "$system/lists" | sed 's/$/ | 1 | main Packages/'
exit 0
END

stand_in apt-get << 'END'
case $* in
indextargets*) ;;
*SourceList=*)
	cp "$(printf '%s\n' "$@" | sed -n 's/.*SourceList=//p')" "$system/sources"
	echo "E: there is no network" >&2
	exit 100 ;;
*update)
	cp "$system/archive" "$system/lists"
	echo update >> "$system/calls" ;;
*)
	echo "$*" | sed 's/.*--no-install-recommends/install/' >> "$system/calls" ;;
esac
END

# all_but PATTERN: the packages of `make run`, without those that match.
all_but() {
	scripts/setup --list run | grep -vxE "$1"
}

# check_setup NAME CALLS: set-up succeeds, and asks exactly that of apt-get.
check_setup() {
	capture scripts/setup run
	check_equal "$1" "0 $2" "$status $(paste -sd, "$system/calls")"
}

pretend "apt $(all_but none)" ""
check_setup "with everything installed, apt is left alone" ""

pretend "apt $(all_but 'jq|linux-perf')" "jq linux-perf linux-tools-generic"
check_setup "Debian's name comes first" "update,install jq linux-perf"

pretend "apt $(all_but 'jq|linux-perf')" "jq linux-tools-generic"
check_setup "Ubuntu's name takes its place" "update,install jq linux-tools-generic"

pretend "apt linux-tools-generic $(all_but linux-perf)" "linux-tools-generic"
check_setup "Ubuntu's package counts as installed" ""

pretend "apt pkg-config,pkgconf $(all_but pkgconf)" pkgconf
check_setup "so does a name that another package provides" ""

pretend "apt $(all_but 'jq|gcc-12')" jq
check_setup "a package that apt lacks does not hold up the others" "update,install jq"
check_match "it is named" "does not offer: gcc-12$" "$err"

pretend "apt $(all_but gcc-12)" ""
check_setup "nor is it looked for on every run" ""

pretend "apt $(all_but jq)" jq
: > "$system/lists"
check_setup "a new machine gets its package lists first" "update,install jq"

pretend "apt $(all_but jq)" ""
: | tee "$system/lists" > "$system/archive"
capture scripts/setup run
check_match "an update that brings no lists is an error" "^2 .*no package lists" "$status $err"

pretend "" ""
capture scripts/setup build
check_match "without apt, the packages are named" "^2 .*libhwloc-dev.*does not use apt" \
	"$status $(echo "$err" | paste -s)"

capture scripts/cache 6.12-amd64
check_match "without Debian's archive, the cache names the remedy" "^2 .*set DEBIAN_MIRROR" \
	"$status $(echo "$err" | tail -n 1)"

capture env DEBIAN_MIRROR=file:/mirror scripts/cache 6.12-amd64
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
check_equal "DEBIAN_MIRROR is the only source, and must be signed by Debian" \
	"deb [signed-by=$keyring] file:/mirror bookworm main" \
	"$(cat "$system/sources")"

# `make run` where no guest can be had, in a checkout whose tool only prints its arguments.
checkout="$tmp/a checkout"
mkdir "$checkout"
cp -r scripts "$checkout"
printf 'build/wsbench:\n\tinstall -D "%s" $@\n' "$tmp/bin/tool" > "$checkout/Makefile"
stand_in tool << 'END'
echo "timed: $*"
END

# check_demo NAME STATUS PATTERN: the timings are shown, and the last line matches.
check_demo() {
	rm -rf "$checkout/build"
	capture "$checkout/scripts/demo"
	check_match "$1: user threads are timed first" "^timed: run --backend user" \
		"$(echo "$out" | grep -m 1 ^timed)"
	check_match "$1: a simulated sweep comes last" "^timed: run --machine large .*,256 " \
		"$(echo "$out" | tail -n 1)"
	check_match "$1: the cause is given" "^$2 .*$3" "$status $(echo "$err" | tail -n 1)"
}

pretend "" ""
check_demo "no apt" 0 "no guest.*: this system does not use apt"

pretend "apt $(scripts/setup --list run hosted)" ""
check_demo "a derivative" 0 "no guest.*set DEBIAN_MIRROR"

# A stand-in for scripts/vm, whose second argument is the kernel log.
stand_in vm << 'END'
echo "vm: ready" > "$2"
exit 1
END
cp "$tmp/bin/vm" "$checkout/scripts/vm"
check_demo "a run that fails in the guest" 2 "in the guest failed"
tap_done
