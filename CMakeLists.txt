cmake_minimum_required(VERSION 3.22)
project(drypoint VERSION 0.1.0 DESCRIPTION "Line drawings from 3D models" LANGUAGES NONE)

option(DRYPOINT_WERROR "Treat warnings as errors" OFF)
option(DRYPOINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DRYPOINT_TESTS "Build the tests" OFF)
set(DRYPOINT_PYTHON "" CACHE FILEPATH "A Python that has cffi, to build the Python package with")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(cmake/requirements.cmake)
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without fused multiply-adds, every instruction set and device rounds alike and draws the same lines.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition
                    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
add_compile_definitions(_GNU_SOURCE)
if(DRYPOINT_WERROR)
  add_compile_options(-Werror)
endif()
if(DRYPOINT_SANITIZE)
  # Against -O3 -g, this builds in three fifths of the time and runs about as fast. Reports keep their line numbers.
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -O2 -g1)
  # GCC takes the sanitizer's own null checks for null arguments. The plain build keeps these warnings.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> $<$<C_COMPILER_ID:GNU>:-Wno-format-overflow>)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenMP REQUIRED)

add_library(drypoint STATIC)
target_include_directories(drypoint PUBLIC include PRIVATE src)
target_link_libraries(drypoint PRIVATE OpenMP::OpenMP_C m)

# Each layer adds its sources and libraries. A layer includes only those before it.
foreach(layer base options kernels scene import surface lines curves style annotations coherence export draw maps
              document batch)
  add_subdirectory(src/${layer})
endforeach()

include(GNUInstallDirs)
include(cmake/shared.cmake)
add_subdirectory(apps/cli)

# scikit-build-core sets SKBUILD, and installs the Python package alone.
if(SKBUILD OR DRYPOINT_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  add_subdirectory(apps/editor)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
add_subdirectory(packaging)

if(DRYPOINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
