cmake_minimum_required(VERSION 3.18)
project(answer CXX)

find_package(CUDA REQUIRED)
cuda_add_executable(app ../main.cu ../answer.cu OPTIONS -arch=sm_75)
