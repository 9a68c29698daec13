cmake_minimum_required(VERSION 3.20)
project(app C)

find_package(spvslim 0.1 REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

add_executable(app ../app.c)

foreach(shader triangle.vert triangle.frag)
  set(source "${PROJECT_SOURCE_DIR}/../shaders/${shader}")
  add_custom_command(
    OUTPUT ${shader}.spv
    COMMAND "${GLSLANG}" --quiet -V -g "${source}" -o ${shader}.spv
    DEPENDS "${source}"
    VERBATIM)
  target_sources(app PRIVATE ${shader}.spv)
endforeach()

# Writes triangle.vert.h and triangle.vert.json to spvslim/app. The twin, triangle.vert.dbg.spv,
# holds the source and goes to spvslim-debug/app.
spvslim_process_shaders(app TARGET_ENV vulkan1.0 EMBED REFLECT DEBUG_OUT)
