cmake_minimum_required(VERSION 3.21)
project(mixed C CXX Fortran)

include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return 0; }" PROGRAMS_RUN)
if(NOT PROGRAMS_RUN)
  message(FATAL_ERROR "the test program did not run")
endif()

add_library(shapes SHARED shapes.cpp)
add_library(sums STATIC sums.f90)
add_executable(app main.c)
target_link_libraries(app shapes sums)
