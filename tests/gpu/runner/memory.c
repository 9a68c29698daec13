/* Buffers and images that are fit for every use, and copies between them. */
#include "runner.h"

#include <string.h>

static VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties offered;
    uint32_t type = 0;

    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);
    while (type < offered.memoryTypeCount &&
           !(needs.memoryTypeBits >> type & 1 &&
             (offered.memoryTypes[type].propertyFlags & wanted) == wanted))
        type++;
    REQUIRE(type < offered.memoryTypeCount, "finding a memory type");

    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

/* The buffer is mapped and zeroed. */
Buffer buffer_create(const Gpu *gpu, uint32_t words)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = words * sizeof(uint32_t),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    Buffer buffer = {.count = words};
    VkMemoryRequirements needs;

    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);

    VkDeviceMemory memory = allocate(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.words));
    memset(buffer.words, 0, info.size);
    return buffer;
}

static uint32_t words_before_level(const Image *image, uint32_t level)
{
    uint32_t words = 0;

    for (uint32_t i = 0; i < level; i++)
        words += (image->side >> i) * (image->side >> i) * TEXEL_WORDS;
    return words;
}

static VkImageSubresourceRange all_levels(const Image *image)
{
    return (VkImageSubresourceRange){
        .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = image->levels, .layerCount = 1};
}

static void enter_general_layout(const Gpu *gpu, const Image *image)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image->handle,
                                    .subresourceRange = all_levels(image)};

    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

Image image_create(const Gpu *gpu, uint32_t side, uint32_t levels)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = TEXEL_FORMAT,
                              .extent = {side, side, 1},
                              .mipLevels = levels,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    Image image = {.side = side, .levels = levels};
    VkMemoryRequirements needs;

    CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    CHECK(vkBindImageMemory(gpu->device, image.handle, allocate(gpu, needs, 0), 0));

    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = TEXEL_FORMAT,
                                  .subresourceRange = all_levels(&image)};
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    image.texels = buffer_create(gpu, words_before_level(&image, levels));
    enter_general_layout(gpu, &image);
    return image;
}

static VkBufferImageCopy level_region(const Image *image, uint32_t level)
{
    return (VkBufferImageCopy){.bufferOffset = words_before_level(image, level) * sizeof(uint32_t),
                               .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                                    .mipLevel = level,
                                                    .layerCount = 1},
                               .imageExtent = {image->side >> level, image->side >> level, 1}};
}

void image_upload(const Gpu *gpu, const Image *image)
{
    for (uint32_t level = 0; level < image->levels; level++) {
        VkBufferImageCopy region = level_region(image, level);
        vkCmdCopyBufferToImage(gpu->commands, image->texels.handle, image->handle,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    gpu_barrier(gpu);
}

/* Copies back the largest level, the only one that shaders write. */
void image_download(const Gpu *gpu, const Image *image)
{
    VkBufferImageCopy region = level_region(image, 0);

    gpu_barrier(gpu);
    vkCmdCopyImageToBuffer(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL,
                           image->texels.handle, 1, &region);
}
