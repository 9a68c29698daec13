# `make corpus` builds the shaders of corpus/ under $(BUILD)/corpus. Each source names its target
# environment on an "ENV:" line. Assembly needs only our own assembler; the rest needs glslang.

CORPUS := $(BUILD)/corpus
SHADER_INCLUDES := $(wildcard corpus/*/*.glsl)
SHADER_ASSEMBLY := $(wildcard corpus/*/*.spvasm)
SHADER_SOURCES := $(filter-out $(SHADER_INCLUDES) $(SHADER_ASSEMBLY),$(wildcard corpus/*/*))

GLSLANG = PATH="$(REF)/bin:$$PATH" glslangValidator
HLSL_FLAGS := -D -e main -fhlsl_functionality1
shader_env = --target-env $$(sed -n 's/^[/;]* ENV: //p' $<)
compile_shader = $(GLSLANG) --quiet -V $(shader_env) $(if $(filter %.hlsl,$<),$(HLSL_FLAGS)) $< -o $@

.PHONY: corpus

corpus: $(SHADER_ASSEMBLY:%.spvasm=$(BUILD)/%.spv) \
        $(foreach suffix,.spv .g.spv .gVS.spv,$(SHADER_SOURCES:%=$(BUILD)/%$(suffix)))

$(CORPUS)/%.spv: corpus/%.spvasm $(BUILD)/spvslim-as
	@mkdir -p $(@D)
	$(BUILD)/spvslim-as $(shader_env) $< -o $@

$(CORPUS)/%.spv: corpus/% $(SHADER_INCLUDES) | setup-test
	@mkdir -p $(@D)
	$(compile_shader)

$(CORPUS)/%.g.spv: corpus/% $(SHADER_INCLUDES) | setup-test
	@mkdir -p $(@D)
	$(compile_shader) -g

$(CORPUS)/%.gVS.spv: corpus/% $(SHADER_INCLUDES) | setup-test
	@mkdir -p $(@D)
	$(compile_shader) -gVS
