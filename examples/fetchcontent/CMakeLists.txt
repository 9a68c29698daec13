cmake_minimum_required(VERSION 3.20)
project(app C)

set(SPVSLIM_REPOSITORY "${PROJECT_SOURCE_DIR}/../.." CACHE STRING "The git URL of spvslim")
set(SPVSLIM_TAG HEAD CACHE STRING "The commit to build; pin it in a real project")

include(FetchContent)
FetchContent_Declare(spvslim GIT_REPOSITORY "${SPVSLIM_REPOSITORY}" GIT_TAG "${SPVSLIM_TAG}")
FetchContent_MakeAvailable(spvslim)

# From here on, all is as with the installed package.
include(../glsl.cmake)

add_executable(app ../app.c)
add_glsl_shaders(app triangle.vert triangle.frag)
spvslim_process_shaders(app TARGET_ENV vulkan1.0 EMBED)

add_executable(ship ../api/ship.c)
target_link_libraries(ship PRIVATE spvslim::static)
