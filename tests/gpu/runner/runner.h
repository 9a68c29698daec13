/* The parts of vkrun, which runs shaders once against fixed resources and saves what they wrote.
 * The process ends after one run, so nothing is destroyed. */
#ifndef SPVSLIM_TESTS_RUNNER_H
#define SPVSLIM_TESTS_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <vulkan/vulkan.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define REQUIRE(condition, what) ((condition) ? (void)0 : fail(what))
#define CHECK(call) REQUIRE((call) == VK_SUCCESS, #call)

/* The format of every image. */
#define TEXEL_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT
enum { TEXEL_WORDS = 4 };

typedef struct {
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands; /* recording, until gpu_finish */
} Gpu;

typedef struct {
    VkBuffer handle;
    void *words;
    uint32_t count;
} Buffer;

/* A square image in the general layout, with a host copy of its levels, largest first. */
typedef struct {
    VkImage handle;
    VkImageView view;
    uint32_t side, levels;
    Buffer texels;
} Image;

typedef struct {
    VkPipelineLayout layout;
    VkDescriptorSet set;
    Buffer words_in, words_out, floats_out, floats_in;
    Image texture, canvas, frame;
} Resources;

/* device.c */
_Noreturn void fail(const char *what);
Gpu gpu_open(bool bare, bool validate);
void gpu_barrier(const Gpu *gpu);
void gpu_finish(const Gpu *gpu);

/* memory.c */
Buffer buffer_create(const Gpu *gpu, uint32_t words);
Image image_create(const Gpu *gpu, uint32_t side, uint32_t levels);
void image_upload(const Gpu *gpu, const Image *image);
void image_download(const Gpu *gpu, const Image *image);

/* resources.c */
Resources resources_create(const Gpu *gpu);
void resources_bind(const Gpu *gpu, const Resources *resources, VkPipelineBindPoint point);
void resources_save(const Gpu *gpu, const Resources *resources, const char *path);

/* pipelines.c */
void run_compute(const Gpu *gpu, const Resources *resources, const char *shader);
void run_draw(const Gpu *gpu, const Resources *resources, const char *vertex, const char *fragment);

#endif
