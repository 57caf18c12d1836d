# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Downloads Debian packages of any suite and architecture without installing them. apt runs on
# private state, so this needs no root and leaves the machine's own sources and lists alone.

keyring=/usr/share/keyrings/debian-archive-keyring.gpg

# apt_source LABEL: the address from which this machine's apt takes that archive, if any.
apt_source() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# The address of Debian's archive. The apt of a derivative such as Ubuntu does not know it.
mirror() {
	echo "${DEBIAN_MIRROR:-$(apt_source Debian)}" | grep . ||
		die "apt has no source labelled Debian: set DEBIAN_MIRROR to the address of a" \
		    "Debian mirror or, on Debian itself, run apt-get update"
}

# apt_open ARCH SUITE...: points apt-get and apt-cache at those suites, with nothing installed.
apt_open() {
	local arch=$1 state=$scratch/apt suite uri

	command -v apt-get > /dev/null || die "Debian's packages need apt, which this system lacks"
	mkdir -p "$state"/{lists/partial,archives/partial,empty}
	for suite in "${@:2}"; do
		# The security archive has only newer releases of the same packages.
		case $suite in
		*-security) uri=$(apt_source Debian-Security) ;;
		*) uri=$(mirror) ;;
		esac
		[ -z "$uri" ] || echo "deb [signed-by=$keyring] $uri $suite main"
	done > "$state/sources.list"
	: > "$state/status"
	apt_options=(
		-o "APT::Architecture=$arch" -o "APT::Architectures=$arch"
		-o "APT::Sandbox::User=$(id -un)" -o APT::Install-Recommends=false
		-o Acquire::Languages=none -o Acquire::Retries=3 -o Acquire::GzipIndexes=false
		-o "Dir::State=$state" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state"
		-o "Dir::Cache::pkgcache=pkgcache.bin" -o "Dir::Etc::SourceList=$state/sources.list"
		-o "Dir::Etc::SourceParts=$state/empty" -o "Dir::Etc::PreferencesParts=$state/empty"
	)
	apt-get "${apt_options[@]}" -q --error-on=any update
}

# depends PACKAGE PATTERN: those of its direct dependencies whose names match.
depends() {
	apt-cache "${apt_options[@]}" depends "$1" | awk '/Depends:/ { print $2 }' | grep -E "$2"
}

extract_downloads() {
	local deb

	for deb in "$scratch"/apt/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$1"
		rm "$deb"
	done
}

# unpack DIRECTORY PACKAGE...: those packages alone.
unpack() {
	mkdir -p "$1"
	(cd "$scratch/apt/archives" && apt-get "${apt_options[@]}" -q download "${@:2}")
	extract_downloads "$1"
}

# unpack_tree DIRECTORY PACKAGE...: those packages and all that they depend on, with /usr merged.
unpack_tree() {
	local name

	for name in bin sbin lib lib64; do
		mkdir -p "$1/usr/$name"
		ln -sfn "usr/$name" "$1/$name"
	done
	apt-get "${apt_options[@]}" -qy --download-only install "${@:2}"
	extract_downloads "$1"
}
