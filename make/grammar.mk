# The generated grammar is committed, so that building needs neither Python nor SPIRV-Headers.
# Both targets take a checkout of that: make grammar SPIRV_HEADERS=DIR

GENERATE_GRAMMAR = tools/generate_grammar.py \
    "$(or $(SPIRV_HEADERS),$(error set SPIRV_HEADERS to a checkout of SPIRV-Headers))/include/spirv/unified1"

.PHONY: grammar check-grammar

grammar:
	$(GENERATE_GRAMMAR) src/grammar/generated

check-grammar:
	$(GENERATE_GRAMMAR) $(BUILD)/grammar
	diff -ru src/grammar/generated $(BUILD)/grammar
