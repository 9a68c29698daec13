# The generated grammar is committed, so that building needs neither Python nor SPIRV-Headers.

SPIRV_HEADERS ?= .tools/spirv-headers
GENERATE_GRAMMAR = tools/generate_grammar.py $(SPIRV_HEADERS)/include/spirv/unified1

.PHONY: grammar check-grammar

grammar: | setup-grammar
	$(GENERATE_GRAMMAR) src/grammar/generated

check-grammar: | setup-grammar
	$(GENERATE_GRAMMAR) $(BUILD)/grammar
	diff -ru src/grammar/generated $(BUILD)/grammar
