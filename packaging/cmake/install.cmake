# `cmake --install`, for systems without make. It leaves out the manual and the pkg-config file.

include(GNUInstallDirs)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/spvslim")

install(TARGETS ${published} EXPORT spvslimTargets)
install(EXPORT spvslimTargets NAMESPACE spvslim:: DESTINATION "${package}")
install(FILES include/spvslim.h TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

set(VERSION ${PROJECT_VERSION})
configure_file(packaging/cmake/spvslimConfigVersion.cmake.in spvslimConfigVersion.cmake @ONLY)
file(CONFIGURE OUTPUT spvslimConfig.cmake @ONLY CONTENT [[
include("${CMAKE_CURRENT_LIST_DIR}/spvslimTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/spvslimShaders.cmake")
set(spvslim_REFLECTION_SCHEMA "${CMAKE_CURRENT_LIST_DIR}/reflection.schema.json")
]])
install(FILES "${PROJECT_BINARY_DIR}/spvslimConfig.cmake"
              "${PROJECT_BINARY_DIR}/spvslimConfigVersion.cmake"
              packaging/cmake/spvslimShaders.cmake "${spvslim_REFLECTION_SCHEMA}"
        DESTINATION "${package}")
