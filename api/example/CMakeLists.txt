cmake_minimum_required(VERSION 3.25)
project(Latency LANGUAGES CXX)

find_package(Weft 0.1 REQUIRED)
add_executable(latency main.cpp)
target_link_libraries(latency PRIVATE Weft::weft)
