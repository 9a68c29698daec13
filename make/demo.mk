# The README's first command. It needs nothing but a C compiler.

.PHONY: demo

demo: $(BUILD)/corpus/asm/slang_fog.spv $(BUILD)/spvslim
	$(BUILD)/spvslim $< --target-env=vulkan1.0 --strip-debug --strip-nonsemantic --stats \
	    -o $(BUILD)/slang_fog.min.spv
