# What find_package gives a native build, for Emscripten. scripts/web has put Debian's sources of fmt
# and yaml-cpp in WEFT_SOURCES, and links there to the libraries that are only headers.
# Indices have 32 bits here, and so has the memory that they index.
add_compile_options(-fwasm-exceptions -Wno-shorten-64-to-32)
add_link_options(-fwasm-exceptions)
# The check of format strings in fmt 9 does not compile with this clang; the native build makes it.
add_compile_definitions(FMT_CONSTEVAL= BOOST_NO_CXX98_FUNCTION_BASE XXH_INLINE_ALL)

function(weft_package name folder)
  file(GLOB sources ${WEFT_SOURCES}/${folder}-*/src/${ARGN})
  file(GLOB headers ${WEFT_SOURCES}/${folder}-*/include)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${headers})
  target_compile_options(${name} PRIVATE -w -Os)
endfunction()
weft_package(fmt fmtlib format.cc)
weft_package(yaml-cpp yaml-cpp *.cpp)
add_library(fmt::fmt ALIAS fmt)

include_directories(SYSTEM ${WEFT_SOURCES}/include)
foreach(name IN ITEMS Boost::headers CLI11::CLI11 Eigen3::Eigen nlohmann_json::nlohmann_json
                      PkgConfig::xxHash Threads::Threads)
  add_library(${name} INTERFACE IMPORTED)
endforeach()
add_compile_options(--include=${PROJECT_SOURCE_DIR}/classroom/browser/from_chars.hpp)
