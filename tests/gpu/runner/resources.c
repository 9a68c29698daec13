/* The world of world.h, as Vulkan objects. */
#include "runner.h"
#include "world.h"

enum { TEXTURE_LEVELS = 5 };

static const VkDescriptorType descriptor_types[BINDINGS] = {
    [WORDS_IN] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [WORDS_OUT] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [FLOATS_OUT] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [FLOATS_IN] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [COMBINED] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [CANVAS] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [TEXTURE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
};

static void create_set(const Gpu *gpu, Resources *resources)
{
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    VkDescriptorPoolSize sizes[BINDINGS];

    for (uint32_t i = 0; i < BINDINGS; i++) {
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, descriptor_types[i], 1, VK_SHADER_STAGE_ALL};
        sizes[i] = (VkDescriptorPoolSize){descriptor_types[i], 1};
    }

    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BINDINGS,
        .pBindings = bindings};
    VkDescriptorSetLayout set_layout;
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set_info, NULL, &set_layout));

    VkPushConstantRange pushed = {.stageFlags = VK_SHADER_STAGE_ALL, .size = PUSH_CONSTANT_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &pushed};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &resources->layout));

    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = BINDINGS,
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &set_layout};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &set.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &resources->set));
}

static VkSampler create_sampler(const Gpu *gpu)
{
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = VK_FILTER_LINEAR,
                                .minFilter = VK_FILTER_LINEAR,
                                .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;

    CHECK(vkCreateSampler(gpu->device, &info, NULL, &sampler));
    return sampler;
}

static void write_set(const Gpu *gpu, const Resources *resources)
{
    const VkBuffer buffers[BINDINGS] = {[WORDS_IN] = resources->words_in.handle,
                                        [WORDS_OUT] = resources->words_out.handle,
                                        [FLOATS_OUT] = resources->floats_out.handle,
                                        [FLOATS_IN] = resources->floats_in.handle};
    VkSampler sampler = create_sampler(gpu);

    /* A write ignores whatever its descriptor type does not need. */
    for (uint32_t i = 0; i < BINDINGS; i++) {
        VkImageView view = i == CANVAS ? resources->canvas.view : resources->texture.view;
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = resources->set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = descriptor_types[i],
            .pImageInfo = &(VkDescriptorImageInfo){sampler, view, VK_IMAGE_LAYOUT_GENERAL},
            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[i], 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
}

Resources resources_create(const Gpu *gpu)
{
    Resources resources = {.words_in = buffer_create(gpu, BUFFER_WORDS),
                           .words_out = buffer_create(gpu, BUFFER_WORDS),
                           .floats_out = buffer_create(gpu, BUFFER_WORDS),
                           .floats_in = buffer_create(gpu, BUFFER_WORDS),
                           .texture = image_create(gpu, IMAGE_SIDE, TEXTURE_LEVELS),
                           .canvas = image_create(gpu, IMAGE_SIDE, 1),
                           .frame = image_create(gpu, FRAME_SIDE, 1)};

    fill_words_in(resources.words_in.words);
    fill_floats_in(resources.floats_in.words);
    fill_texels(resources.texture.texels.words, resources.texture.texels.count);
    image_upload(gpu, &resources.texture);
    image_upload(gpu, &resources.canvas);
    image_upload(gpu, &resources.frame);
    create_set(gpu, &resources);
    write_set(gpu, &resources);
    return resources;
}

void resources_bind(const Gpu *gpu, const Resources *resources, VkPipelineBindPoint point)
{
    vkCmdBindDescriptorSets(gpu->commands, point, resources->layout, 0, 1, &resources->set, 0,
                            NULL);
    vkCmdPushConstants(gpu->commands, resources->layout, VK_SHADER_STAGE_ALL, 0,
                       PUSH_CONSTANT_BYTES, resources->texture.texels.words);
}

/* Runs the recorded commands, then writes the output words followed by all the output floats. */
void resources_save(const Gpu *gpu, const Resources *resources, const char *path)
{
    const Buffer outputs[] = {resources->words_out, resources->floats_out, resources->canvas.texels,
                              resources->frame.texels};

    image_download(gpu, &resources->canvas);
    image_download(gpu, &resources->frame);
    gpu_finish(gpu);

    FILE *file = fopen(path, "wb");
    REQUIRE(file, "creating the result file");
    for (uint32_t i = 0; i < COUNT(outputs); i++)
        REQUIRE(fwrite(outputs[i].words, outputs[i].count * sizeof(uint32_t), 1, file) == 1,
                "writing the result file");
    REQUIRE(fclose(file) == 0, "closing the result file");
}
