cmake_minimum_required(VERSION 3.21)
project(package C CXX Fortran)
find_package(ScoreP 9.0 REQUIRED)

add_library(shapes SHARED ../mixed/shapes.cpp)
add_library(sums STATIC ../mixed/sums.f90)
add_executable(app ../mixed/main.c)
target_link_libraries(app shapes sums)
set_target_properties(app PROPERTIES LINKER_LANGUAGE Fortran)

scorep_instrument(app sums FLAGS --mpp=none)
scorep_instrument(shapes FILTER "it's $5.filter")

add_executable(plain ../mixed/main.c ../mixed/shapes.cpp ../mixed/sums.f90)
set_target_properties(plain PROPERTIES Fortran_MODULE_DIRECTORY plain-modules)
