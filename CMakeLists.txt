# For FetchContent, add_subdirectory and Visual Studio's compilers. It gives the same targets and
# functions as the installed package. The Makefile is the main build, and has the tests.

cmake_minimum_required(VERSION 3.20...3.25)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "This would overwrite the Makefile; use cmake -B build-cmake")
endif()

file(READ include/spvslim.h interface)
string(REGEX MATCH "SPVSLIM_VERSION \"([^\"]+)\"" version_line "${interface}")
project(spvslim VERSION ${CMAKE_MATCH_1} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Files reuse the names of their static functions.
set(CMAKE_UNITY_BUILD OFF)
include_directories(BEFORE include src)
find_package(Threads REQUIRED)

# Folded constants must not depend on the compiler, or on the flags of the project around this one.
if(NOT MSVC)
  add_compile_options(-fno-fast-math -ffp-contract=off)
elseif(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  add_compile_options(/fp:precise /clang:-ffp-contract=off)
else()
  add_compile_options(/fp:precise /utf-8 /Zc:preprocessor /experimental:c11atomics)
endif()
add_compile_definitions($<$<BOOL:${WIN32}>:_CRT_SECURE_NO_WARNINGS>)
set(math $<$<BOOL:${UNIX}>:m>)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c cli/os/*.c)
file(GLOB program_sources CONFIGURE_DEPENDS cli/programs/*.c)
add_library(spvslim-objects OBJECT ${library_sources})
add_library(spvslim-cli OBJECT ${cli_sources})

# Makes spvslim::NAME stand for a target. Inside another project, only what is used gets built.
macro(spvslim_publish kind target name)
  cmake_language(CALL add_${kind} spvslim::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  list(APPEND published ${target})
endmacro()

foreach(source IN LISTS program_sources)
  cmake_path(GET source STEM program)
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE spvslim-cli spvslim-objects Threads::Threads ${math})
  spvslim_publish(executable ${program} ${program})
endforeach()

# Linked into one object, the static library can keep its internal names from its users.
set(static_objects $<TARGET_OBJECTS:spvslim-objects>)
if((CMAKE_SYSTEM_NAME MATCHES "Linux|BSD" OR MINGW) AND CMAKE_OBJCOPY)
  set(whole "${PROJECT_BINARY_DIR}/spvslim$<CONFIG>.o")
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
  list(FILTER flags EXCLUDE REGEX "^-(fsanitize|fprofile|-coverage)")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
    list(APPEND flags "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
  endif()
  target_compile_options(spvslim-objects PRIVATE -fno-lto)
  add_custom_command(
    OUTPUT "${whole}"
    COMMAND "${CMAKE_C_COMPILER}" ${flags} -r -nostdlib "${static_objects}" -o "${whole}"
    COMMAND "${CMAKE_OBJCOPY}" -w "--keep-global-symbol=*spvslim_*" -R .group "${whole}"
    DEPENDS spvslim-objects "${static_objects}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(static_objects "${whole}")
endif()
add_library(spvslim-static STATIC "${static_objects}")

# A DLL exports what this file lists. Other systems go by SPVSLIM_API.
string(REGEX MATCHALL "spvslim_[a-z_]+\\(" exports "${interface}")
list(REMOVE_DUPLICATES exports)
string(REGEX REPLACE "\\(;?" "\n" exports "${exports}")
file(CONFIGURE OUTPUT spvslim.def CONTENT "EXPORTS\n${exports}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/spvslim.h)
add_library(spvslim-shared SHARED $<TARGET_OBJECTS:spvslim-objects> "${PROJECT_BINARY_DIR}/spvslim.def")
set_target_properties(spvslim-shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

foreach(kind static shared)
  set_target_properties(spvslim-${kind} PROPERTIES OUTPUT_NAME spvslim LINKER_LANGUAGE C)
  target_link_libraries(spvslim-${kind} PRIVATE ${math})
  target_include_directories(spvslim-${kind} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
  spvslim_publish(library spvslim-${kind} ${kind})
endforeach()
if(MSVC)
  # spvslim.lib is the DLL's import library.
  set_target_properties(spvslim-static PROPERTIES OUTPUT_NAME spvslim-static)
endif()

set(spvslim_REFLECTION_SCHEMA "${PROJECT_SOURCE_DIR}/docs/reflection.schema.json" CACHE INTERNAL "")
include(packaging/cmake/spvslimShaders.cmake)

if(is_top_level)
  include(packaging/cmake/install.cmake)
else()
  set_target_properties(spvslim-objects spvslim-cli ${published} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
