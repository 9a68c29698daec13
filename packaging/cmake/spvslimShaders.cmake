# spvslim_process_shaders(<target>
#     [SHADERS <file>...] [FLAGS <flag>...] [TARGET_ENV <env>]
#     [REFLECT] [DEBUG_OUT] [EMBED] [EMBED_NAME <name>]
#     [OUTPUT_DIRECTORY <folder>] [BASE_DIRECTORY <folder>]
#     [DEPENDS <file or target>...] [OUTPUT_VARIABLE <variable>]
#     [DEBUG_DIRECTORY <folder>] [DEBUG_VARIABLE <variable>]
#     [NEXT_STAGES <shader> <next>...])
#
# Adds one build rule for each SPIR-V file, to run before <target> is built.
# build-systems.md in spvslim's manual describes the arguments.

cmake_policy(VERSION 3.20...3.25)

# A relative path is in the source folder if the file is there, and is otherwise yet to be built.
function(_spvslim_find_inputs variable source_folder binary_folder)
  set(found)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${source_folder}" NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${binary_folder}" NORMALIZE OUTPUT_VARIABLE path)
    endif()
    list(APPEND found "${path}")
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

function(_spvslim_shaders_of variable target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_folder ${target} SOURCE_DIR)
  get_target_property(binary_folder ${target} BINARY_DIR)
  list(FILTER sources INCLUDE REGEX "\\.spv$")
  _spvslim_find_inputs(shaders "${source_folder}" "${binary_folder}" ${sources})
  set(${variable} "${shaders}" PARENT_SCOPE)
endfunction()

# The shader's path below the output folders. Reads the caller's arg_*.
function(_spvslim_name_of variable shader)
  cmake_path(GET shader FILENAME name)
  if(arg_BASE_DIRECTORY)
    cmake_path(RELATIVE_PATH shader BASE_DIRECTORY "${arg_BASE_DIRECTORY}" OUTPUT_VARIABLE name)
    if(name MATCHES "^\\.\\./")
      message(FATAL_ERROR "spvslim_process_shaders: ${shader} is not under BASE_DIRECTORY")
    endif()
  endif()
  set(${variable} "${name}" PARENT_SCOPE)
endfunction()

# Gives the caller `earlier_stages` and `next_stages`, two lists in step. A next stage that is among
# the caller's `shaders` stands for its output, which has lost the inputs that it never reads.
function(_spvslim_pair_stages)
  set(earlier_stages "")
  set(next_stages "")
  while(NOT "${arg_NEXT_STAGES}" STREQUAL "")
    list(POP_FRONT arg_NEXT_STAGES earlier next)
    foreach(stage IN ITEMS earlier next)
      _spvslim_find_inputs(${stage} "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}" ${${stage}})
    endforeach()
    if(NOT next OR NOT earlier IN_LIST shaders OR earlier IN_LIST earlier_stages)
      message(FATAL_ERROR "spvslim_process_shaders: NEXT_STAGES takes pairs, each of one of the "
                          "shaders and its only next stage; see ${earlier}")
    endif()
    if(next IN_LIST shaders AND NOT next STREQUAL earlier AND NOT arg_EMBED)
      _spvslim_name_of(name "${next}")
      cmake_path(APPEND arg_OUTPUT_DIRECTORY "${name}" OUTPUT_VARIABLE next)
    endif()
    list(APPEND earlier_stages "${earlier}")
    list(APPEND next_stages "${next}")
  endwhile()
  set(earlier_stages "${earlier_stages}" PARENT_SCOPE)
  set(next_stages "${next_stages}" PARENT_SCOPE)
endfunction()

# Adds the rule for one shader, and appends to the caller's `outputs` and `twins`. Reads the
# caller's arg_* and its lists of stages.
function(_spvslim_add_rule shader)
  _spvslim_name_of(name "${shader}")
  cmake_path(APPEND arg_OUTPUT_DIRECTORY "${name}" OUTPUT_VARIABLE main)
  cmake_path(GET main PARENT_PATH folders)
  string(REGEX REPLACE "\\.spv$" "" stem "${main}")

  set(flags ${arg_FLAGS})
  list(FIND earlier_stages "${shader}" pair)
  if(pair GREATER_EQUAL 0)
    list(GET next_stages ${pair} next)
    list(APPEND flags "--next-stage=${next}")
    list(APPEND arg_DEPENDS "${next}")
  endif()
  if(arg_EMBED)
    set(main "${stem}.h")
    list(APPEND flags "--embed=${arg_EMBED_NAME}")
  endif()
  set(files "${main}")
  if(arg_REFLECT)
    list(APPEND files "${stem}.json")
    list(APPEND flags "--reflect=${stem}.json")
  endif()
  set(outputs ${outputs} ${files} PARENT_SCOPE)
  if(arg_DEBUG_OUT)
    string(REGEX REPLACE "\\.spv$" "" twin "${name}")
    cmake_path(APPEND arg_DEBUG_DIRECTORY "${twin}" OUTPUT_VARIABLE twin)
    cmake_path(GET twin PARENT_PATH twin_folder)
    list(APPEND folders "${twin_folder}")
    list(APPEND files "${twin}.dbg.spv")
    list(APPEND flags "--debug-out=${twin}.dbg.spv")
    set(twins ${twins} "${twin}.dbg.spv" PARENT_SCOPE)
  endif()
  # Ninja notices an output that was left alone. Make would run the rule again in every build.
  if(CMAKE_GENERATOR MATCHES "Ninja")
    list(APPEND flags --write-if-changed)
  endif()

  if(shader IN_LIST files)
    message(FATAL_ERROR "spvslim_process_shaders: ${shader} would be its own output; "
                        "choose another OUTPUT_DIRECTORY")
  endif()
  foreach(file IN LISTS files)
    get_property(is_taken GLOBAL PROPERTY "_spvslim_output_${file}")
    if(is_taken)
      message(FATAL_ERROR "spvslim_process_shaders: two shaders would write ${file}; "
                          "set BASE_DIRECTORY, or choose another OUTPUT_DIRECTORY or DEBUG_DIRECTORY")
    endif()
    set_property(GLOBAL PROPERTY "_spvslim_output_${file}" TRUE)
  endforeach()

  add_custom_command(
    OUTPUT ${files}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folders}"
    COMMAND "${SPVSLIM_EXECUTABLE}" "${flags}" "${shader}" -o "${main}"
    DEPENDS "${shader}" "${SPVSLIM_EXECUTABLE}" ${arg_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Processing SPIR-V ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# The rules get a target of their own, since `target` may be of any kind and from any folder.
function(_spvslim_build_before target)
  set(number 1)
  while(TARGET ${target}_spvslim_${number})
    math(EXPR number "${number} + 1")
  endwhile()
  add_custom_target(${target}_spvslim_${number} DEPENDS ${ARGN})
  add_dependencies(${target} ${target}_spvslim_${number})
endfunction()

function(spvslim_process_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "REFLECT;DEBUG_OUT;EMBED"
    "TARGET_ENV;EMBED_NAME;OUTPUT_DIRECTORY;BASE_DIRECTORY;OUTPUT_VARIABLE;DEBUG_DIRECTORY;DEBUG_VARIABLE"
    "SHADERS;FLAGS;DEPENDS;NEXT_STAGES")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "spvslim_process_shaders: ${target} is not a target")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvslim_process_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()

  if(DEFINED arg_SHADERS OR "SHADERS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    _spvslim_find_inputs(shaders "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}"
                         ${arg_SHADERS})
  else()
    _spvslim_shaders_of(shaders ${target})
  endif()
  if(NOT shaders)
    message(FATAL_ERROR "spvslim_process_shaders: ${target} has no shaders; "
                        "list .spv files among its sources or after SHADERS")
  endif()

  if(NOT SPVSLIM_EXECUTABLE)
    set(SPVSLIM_EXECUTABLE "$<TARGET_FILE:spvslim::spvslim>")
  endif()
  if(NOT DEFINED arg_FLAGS AND NOT "FLAGS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(arg_FLAGS --ship)
  endif()
  if(arg_TARGET_ENV)
    list(APPEND arg_FLAGS "--target-env=${arg_TARGET_ENV}")
  endif()
  foreach(flag IN LISTS arg_FLAGS)
    if(flag MATCHES "^(-Oconfig|--next-stage)=(.+)")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 OUTPUT_VARIABLE input)
      list(APPEND arg_DEPENDS "${input}")
    endif()
  endforeach()

  if(arg_EMBED_NAME)
    set(arg_EMBED TRUE)
  else()
    set(arg_EMBED_NAME "%")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "spvslim/${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  # Twins hold the source, so by default they are nowhere near the files that ship.
  if(arg_DEBUG_DIRECTORY OR arg_DEBUG_VARIABLE)
    set(arg_DEBUG_OUT TRUE)
  endif()
  if(NOT arg_DEBUG_DIRECTORY)
    string(REGEX MATCH "\\$<CONFIG>" configuration "${arg_OUTPUT_DIRECTORY}")
    set(arg_DEBUG_DIRECTORY "spvslim-debug")
    cmake_path(APPEND arg_DEBUG_DIRECTORY ${target} ${configuration})
  endif()
  cmake_path(ABSOLUTE_PATH arg_DEBUG_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  if(arg_BASE_DIRECTORY)
    cmake_path(ABSOLUTE_PATH arg_BASE_DIRECTORY NORMALIZE)
  endif()

  _spvslim_pair_stages()
  set(outputs "")
  set(twins "")
  foreach(shader IN LISTS shaders)
    _spvslim_add_rule("${shader}")
  endforeach()
  _spvslim_build_before(${target} ${outputs} ${twins})

  get_target_property(type ${target} TYPE)
  if(arg_EMBED AND type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${arg_OUTPUT_DIRECTORY}>")
  elseif(arg_EMBED AND NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${arg_OUTPUT_DIRECTORY}")
  endif()
  if(arg_OUTPUT_VARIABLE)
    set(${arg_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
  if(arg_DEBUG_VARIABLE)
    set(${arg_DEBUG_VARIABLE} "${twins}" PARENT_SCOPE)
  endif()
endfunction()
