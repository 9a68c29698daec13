# `make windows` cross-builds the programs and the libraries with mingw-w64, and
# `make test-windows` tries them under Wine.

WINDOWS_TOOLS ?= x86_64-w64-mingw32-
WINDOWS_BUILD := $(BUILD)/windows

.PHONY: windows test-windows setup-windows setup-wine

windows: | setup-windows
	$(MAKE) all BUILD=$(WINDOWS_BUILD) EXE=.exe CC=$(WINDOWS_TOOLS)gcc AR=$(WINDOWS_TOOLS)ar \
	    STATIC=-static LDLIBS=-lshell32

test-windows: all windows | setup-test setup-wine
	SPVSLIM_BUILD="$(BUILD)" pytest-3 -q tests/cli/under_wine.py

setup-windows setup-wine: setup-%:
	@tools/setup.sh $*
