SPVSLIM ?= spvslim
SHADERS := triangle.vert triangle.frag

build/app: ../app.c $(SHADERS:%=build/%.h)
	$(CC) $(CFLAGS) -Ibuild $< -o $@

build/%.spv: ../shaders/%
	@mkdir -p build
	glslangValidator --quiet -V -g $< -o $@

# One run of a pattern rule makes all of its targets.
build/%.h build/%.json build/%.dbg.spv: build/%.spv
	$(SPVSLIM) --ship --target-env=vulkan1.0 --embed $< -o build/$*.h \
	    --reflect=build/$*.json --debug-out=build/$*.dbg.spv

.SECONDARY: $(SHADERS:%=build/%.spv)
