/* The fixed world that every shader sees, for both vkrun and the interpreter's runner.
 * corpus/run/world.glsl declares it in GLSL. */
#ifndef SPVSLIM_TESTS_WORLD_H
#define SPVSLIM_TESTS_WORLD_H

#include <stdint.h>

enum { WORDS_IN, WORDS_OUT, FLOATS_OUT, FLOATS_IN, COMBINED, CANVAS, TEXTURE, SAMPLER, BINDINGS };
enum { BUFFER_WORDS = 2048, PUSH_CONSTANT_BYTES = 64, OVERRIDDEN_SPEC_IDS = 4 };
enum { IMAGE_SIDE = 16, FRAME_SIDE = 32 };

/* By SpecId. The first two may be booleans. */
extern const uint32_t spec_values[OVERRIDDEN_SPEC_IDS];

void fill_words_in(uint32_t *words);
void fill_floats_in(float *floats);

/* The push constants are the first of these. */
void fill_texels(float *floats, uint32_t count);

#endif
