# `make test-cross` builds the programs for other processors, runs them under qemu-user, and
# compares all that they write with the native build's. s390x is big-endian.

CROSS_MACHINES ?= aarch64 s390x
# A folder of valid modules.
CROSS_CORPUS ?= $(BUILD)/corpus

# $(call ship_corpus,COMMAND,FOLDER)
ship_corpus = rm -rf $(2) && \
    $(1) --ship --reflect --debug-out $(2)/twins --out-dir $(2)/shipped $(CROSS_CORPUS) && \
    $(1) -O --verify --embed --out-dir $(2)/embedded $(CROSS_CORPUS) 2> $(2)/verdicts

.PHONY: test-cross cross-expected setup-cross

test-cross: $(CROSS_MACHINES:%=test-cross-%)

cross-expected: $(PROGRAMS) corpus
	$(call ship_corpus,$(BUILD)/spvslim,$(BUILD)/shipped-natively)

$(CROSS_MACHINES:%=test-cross-%): test-cross-%: cross-expected | setup-cross
	$(MAKE) $(PROGRAM_SOURCES:cli/programs/%.c=$(BUILD)/$*/%) BUILD=$(BUILD)/$* \
	    CC=$*-linux-gnu-gcc AR=$*-linux-gnu-ar STATIC=-static
	$(call ship_corpus,qemu-$* $(BUILD)/$*/spvslim,$(BUILD)/$*/shipped)
	diff -r $(BUILD)/shipped-natively $(BUILD)/$*/shipped
	for module in $$(find $(BUILD)/corpus -name '*.gVS.spv'); do \
	    $(BUILD)/spvslim-dis $$module -o $(BUILD)/$*/native.spvasm && \
	    qemu-$* $(BUILD)/$*/spvslim-dis $$module | cmp - $(BUILD)/$*/native.spvasm && \
	    qemu-$* $(BUILD)/$*/spvslim-as $(BUILD)/$*/native.spvasm -o - | \
	        $(BUILD)/spvslim-dis --no-header > $(BUILD)/$*/again.spvasm && \
	    $(BUILD)/spvslim-as $(BUILD)/$*/native.spvasm -o - | $(BUILD)/spvslim-dis --no-header | \
	        cmp - $(BUILD)/$*/again.spvasm || exit; done

setup-cross:
	@tools/setup.sh cross
