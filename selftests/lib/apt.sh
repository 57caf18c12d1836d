# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# tap.sh, and stand-ins for dpkg, apt and sudo at the front of PATH. They install and download
# nothing. Files in $system describe the machine that they pretend to be:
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
