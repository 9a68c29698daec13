SPVSLIM ?= spvslim
SHADERS := triangle.vert triangle.frag

build/app: ../app.c $(SHADERS:%=build/ship/%.h)
	$(CC) $(CFLAGS) -Ibuild/ship $< -o $@

build/%.spv: ../shaders/%
	@mkdir -p build
	glslangValidator --quiet -V -g $< -o $@

# One run of a pattern rule makes all of its targets. The twin holds the source, so it is kept apart.
build/ship/%.h build/ship/%.json build/symbols/%.dbg.spv: build/%.spv
	@mkdir -p build/ship build/symbols
	$(SPVSLIM) --ship --target-env=vulkan1.0 --embed $< -o build/ship/$*.h \
	    --reflect=build/ship/$*.json --debug-out=build/symbols/$*.dbg.spv

.SECONDARY: $(SHADERS:%=build/%.spv)
