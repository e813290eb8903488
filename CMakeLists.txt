cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WEFT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)

find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# One library for each folder, linked to the one that it stands on.
function(weft_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(weft_${folder} STATIC ${sources})
  target_include_directories(weft_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
endfunction()

weft_layer(sim fmt::fmt Threads::Threads)
weft_layer(models weft_sim PRIVATE Boost::headers)
weft_layer(input weft_sim PRIVATE yaml-cpp)
weft_layer(platforms weft_models weft_input)
weft_layer(scenarios weft_platforms)
weft_layer(validation weft_scenarios PRIVATE Eigen3::Eigen)
weft_layer(cli weft_validation PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(weft cli/main.cpp)
target_link_libraries(weft PRIVATE weft_cli)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
