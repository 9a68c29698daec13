cmake_minimum_required(VERSION 3.20)
project(ship C)

find_package(spvslim 0.1 REQUIRED)

add_executable(ship ship.c)
target_link_libraries(ship PRIVATE spvslim::static)

add_executable(specialize specialize.c)
target_link_libraries(specialize PRIVATE spvslim::static)

if(TARGET spvslim::shared)
  add_executable(ship-shared ship.c)
  target_link_libraries(ship-shared PRIVATE spvslim::shared)
endif()
