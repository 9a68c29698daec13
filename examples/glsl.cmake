# Compiles the example's shaders, with their source embedded, and adds them to a target's sources.
function(add_glsl_shaders target)
  find_program(GLSLANG glslangValidator REQUIRED)
  foreach(shader IN LISTS ARGN)
    set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shaders/${shader}")
    add_custom_command(
      OUTPUT ${shader}.spv
      COMMAND "${GLSLANG}" --quiet -V -g "${source}" -o ${shader}.spv
      DEPENDS "${source}"
      VERBATIM)
    target_sources(${target} PRIVATE ${shader}.spv)
  endforeach()
endfunction()
