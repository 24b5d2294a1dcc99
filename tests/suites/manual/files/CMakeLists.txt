cmake_minimum_required(VERSION 3.21)
project(app C CXX)
add_executable(app app.c)
