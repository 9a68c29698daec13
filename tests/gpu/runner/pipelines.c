/* Builds a compute or graphics pipeline from module files, and records one run of it. */
#include "runner.h"
#include "world.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    float position[4]; /* location 0 */
    float data[4];     /* location 1 */
} Vertex;

/* Two triangles that overlap, face opposite ways and leave the frame's corners empty. */
static const Vertex vertices[] = {
    {{-0.9f, -0.8f, 0.25f, 1}, {0, 0, 1, 0.5f}},   {{0.9f, -0.6f, 0.5f, 1}, {1, 0, 0.25f, 1}},
    {{-0.2f, 0.95f, 0.75f, 1}, {0.5f, 1, 0, 0}},   {{0.95f, 0.9f, 0.5f, 1}, {3, 2, 0.5f, 0.75f}},
    {{0.3f, -0.4f, 0.1f, 1}, {-1, 0.5f, 1, 0.2f}}, {{-0.8f, 0.7f, 0.9f, 1}, {0.25f, -2, 0, 1}},
};

static VkShaderModule load_module(const Gpu *gpu, const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0, path);

    long size = ftell(file);
    REQUIRE(size > 0 && fseek(file, 0, SEEK_SET) == 0, path);

    uint32_t *code = malloc((size_t)size);
    REQUIRE(code && fread(code, (size_t)size, 1, file) == 1, path);
    fclose(file);

    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = (size_t)size,
                                     .pCode = code};
    VkShaderModule module;
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &module));
    free(code);
    return module;
}

/* Specialization constants 0 to 3 are overridden, so that folding their defaults shows up as a
 * wrong result. */
static VkPipelineShaderStageCreateInfo load_stage(const Gpu *gpu, VkShaderStageFlagBits stage,
                                                  const char *path)
{
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};
    static const VkSpecializationInfo overrides = {COUNT(entries), entries, sizeof spec_values,
                                                   spec_values};

    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = load_module(gpu, path),
        .pName = "main",
        .pSpecializationInfo = &overrides};
}

void run_compute(const Gpu *gpu, const Resources *resources, const char *shader)
{
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage =
                                            load_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                        .layout = resources->layout};
    VkPipeline pipeline;

    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    resources_bind(gpu, resources, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(gpu->commands, 1, 1, 1);
}

static VkRenderPass begin_render_pass(const Gpu *gpu, const Image *frame)
{
    VkAttachmentDescription attachment = {.format = TEXEL_FORMAT,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference color = {.layout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea.extent = {frame->side, frame->side}};
    CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &begin.renderPass));

    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = begin.renderPass,
                                           .attachmentCount = 1,
                                           .pAttachments = &frame->view,
                                           .width = frame->side,
                                           .height = frame->side,
                                           .layers = 1};
    CHECK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &begin.framebuffer));
    vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    return begin.renderPass;
}

/* The fixed-function state: a triangle list, with no culling, depth test or blending. */
static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(Vertex)},
    .vertexAttributeDescriptionCount = 2,
    .pVertexAttributeDescriptions = (VkVertexInputAttributeDescription[]){
        {.location = 0, .format = TEXEL_FORMAT, .offset = offsetof(Vertex, position)},
        {.location = 1, .format = TEXEL_FORMAT, .offset = offsetof(Vertex, data)}}};
static const VkPipelineInputAssemblyStateCreateInfo input_assembly = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineRasterizationStateCreateInfo rasterization = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo multisample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineColorBlendStateCreateInfo color_blend = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &(VkPipelineColorBlendAttachmentState){
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT}};

static VkPipeline create_draw_pipeline(const Gpu *gpu, const Resources *resources,
                                       VkRenderPass pass, const char *vertex, const char *fragment)
{
    uint32_t side = resources->frame.side;
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, vertex),
        load_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = (float)side, .height = (float)side, .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {side, side}}};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = COUNT(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &vertex_input,
                                         .pInputAssemblyState = &input_assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &multisample,
                                         .pColorBlendState = &color_blend,
                                         .layout = resources->layout,
                                         .renderPass = pass};
    VkPipeline pipeline;

    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

void run_draw(const Gpu *gpu, const Resources *resources, const char *vertex, const char *fragment)
{
    Buffer mesh = buffer_create(gpu, COUNT(vertices) * sizeof(Vertex) / sizeof(float));
    VkRenderPass pass = begin_render_pass(gpu, &resources->frame);
    VkPipeline pipeline = create_draw_pipeline(gpu, resources, pass, vertex, fragment);

    memcpy(mesh.words, vertices, sizeof vertices);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    resources_bind(gpu, resources, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdBindVertexBuffers(gpu->commands, 0, 1, &mesh.handle, &(VkDeviceSize){0});
    vkCmdDraw(gpu->commands, COUNT(vertices), 1, 0, 0);
    vkCmdEndRenderPass(gpu->commands);
}
