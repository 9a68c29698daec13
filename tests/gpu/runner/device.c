/* Opens the first Vulkan device, with one queue and one command buffer. */
#include "runner.h"

#include <stdlib.h>

/* Lavapipe has one queue family, which does everything. */
enum { QUEUE_FAMILY = 0 };

_Noreturn void fail(const char *what)
{
    fprintf(stderr, "vkrun: failed: %s\n", what);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

static VkPhysicalDevice first_physical_device(bool bare, bool validate)
{
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = bare ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validate ? 1 : 0,
                                 .ppEnabledLayerNames = &layer};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));

    VkPhysicalDevice physical;
    uint32_t count = 1;
    VkResult result = vkEnumeratePhysicalDevices(instance, &count, &physical);
    REQUIRE(result >= VK_SUCCESS && count == 1, "finding a Vulkan device");
    return physical;
}

static VkDevice create_device(VkPhysicalDevice physical, bool bare)
{
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features13};
    VkPhysicalDeviceVulkan11Features features11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &features11};
    /* These include robust access, which keeps a miscompiled index inside its buffer. */
    if (!bare)
        vkGetPhysicalDeviceFeatures2(physical, &features);

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = QUEUE_FAMILY,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = bare ? NULL : &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static VkCommandBuffer begin_commands(VkDevice device)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = QUEUE_FAMILY};
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;

    CHECK(vkCreateCommandPool(device, &pool, NULL, &info.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &info, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

Gpu gpu_open(bool bare, bool validate)
{
    Gpu gpu = {.physical = first_physical_device(bare, validate)};

    gpu.device = create_device(gpu.physical, bare);
    vkGetDeviceQueue(gpu.device, QUEUE_FAMILY, 0, &gpu.queue);
    gpu.commands = begin_commands(gpu.device);
    return gpu;
}

/* Makes all earlier writes visible to all later commands and to the host. */
void gpu_barrier(const Gpu *gpu)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};

    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void gpu_finish(const Gpu *gpu)
{
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &gpu->commands};

    gpu_barrier(gpu);
    CHECK(vkEndCommandBuffer(gpu->commands));
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}
