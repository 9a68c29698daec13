cmake_minimum_required(VERSION 3.20)
project(app C)

find_package(spvslim 0.1 REQUIRED)
include(../glsl.cmake)

add_executable(app ../app.c)
add_glsl_shaders(app triangle.vert triangle.frag)

# Writes triangle.vert.h and triangle.vert.json to spvslim/app. The twin, triangle.vert.dbg.spv,
# holds the source and goes to spvslim-debug/app.
spvslim_process_shaders(app TARGET_ENV vulkan1.0 EMBED REFLECT DEBUG_OUT)
