# SPDX-License-Identifier: GPL-2.0
# Installs the tool, the headers for programs, and the module's source for DKMS.

PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/.*define WS_VERSION "\(.*\)"/\1/p' kmod/base/version.h)

installed_tool = $(DESTDIR)$(PREFIX)/bin/wsbench
installed_manual = $(DESTDIR)$(PREFIX)/share/man/man1/wsbench.1
installed_completion = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/wsbench
installed_headers = $(DESTDIR)$(PREFIX)/include/wsbench
# DKMS looks in /usr/src, whatever the prefix.
installed_source = $(DESTDIR)/usr/src/wsbench-$(VERSION)

.PHONY: install uninstall install-dkms uninstall-dkms deb
install: build/wsbench
	install -D -m 755 build/wsbench "$(installed_tool)"
	install -D -m 644 userspace/wsbench.1 "$(installed_manual)"
	install -D -m 644 userspace/wsbench.bash "$(installed_completion)"
	install -D -m 644 -t "$(installed_headers)" include/wsbench/*

uninstall:
	rm -f "$(installed_tool)" "$(installed_manual)" "$(installed_completion)" \
		$(patsubst include/wsbench/%,"$(installed_headers)/%",$(wildcard include/wsbench/*))

install-dkms:
	$(Q)for file in $(filter-out %/,$(MODULE_INPUTS)); do \
		install -D -m 644 $$file "$(installed_source)/$$file" || exit; done
	sed 's/#MODULE_VERSION#/$(VERSION)/' packaging/dkms.conf > "$(installed_source)/dkms.conf"
	$(if $(DESTDIR),,dkms install wsbench/$(VERSION))

uninstall-dkms:
	$(if $(DESTDIR),,-dkms remove wsbench/$(VERSION) --all)
	rm -rf "$(installed_source)"

deb:
	@packaging/build-deb $(VERSION)
