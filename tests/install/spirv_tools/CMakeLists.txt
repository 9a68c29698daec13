cmake_minimum_required(VERSION 3.20)
project(client C CXX)

find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(SPIRV-Tools REQUIRED)
add_executable(client client.c)
target_link_libraries(client SPIRV-Tools-opt)
