cmake_minimum_required(VERSION 3.18)
project(answer CUDA)

add_executable(app ../main.cu ../answer.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
