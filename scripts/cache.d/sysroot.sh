# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Another architecture's libraries, to link the tool with, and its programs, for the guest.

fill_sysroot() {
	local link packages suite

	# The machine's own suite, whose C library matches the cross compiler's. A derivative's
	# suite is not in Debian's archive.
	suite=bookworm
	! grep -qx ID=debian /etc/os-release ||
		suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	mapfile -t packages < <("$scripts/setup" --list libraries guest)
	apt_open "$1" "$suite"
	unpack_tree "$entry" "${packages[@]}"
	find "$entry" -type l -lname '/*' | while read -r link; do
		ln -sfn "$entry$(readlink "$link")" "$link"
	done
}
