# Looks for all that the library and the command need, so that one message can name everything that is missing.
# It also enables C, which would otherwise fail first and alone.
include(CheckLanguage)

set(missing_packages "")

check_language(C)
if(CMAKE_C_COMPILER)
  enable_language(C)
else()
  unset(CMAKE_C_COMPILER CACHE) # so that the next run looks again
  list(APPEND missing_packages build-essential)
endif()

find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing_packages pkg-config)
endif()

# A Debian package, and how it shows: as a MODULE of pkg-config, or as a FILE (any of several) under include or share.
function(require package)
  cmake_parse_arguments(PARSE_ARGV 1 shown "" MODULE FILE)
  if(shown_FILE)
    find_file(${package}_FOUND NAMES ${shown_FILE} PATH_SUFFIXES share NO_CACHE)
  elseif(PKG_CONFIG_FOUND)
    pkg_check_modules(${package} QUIET ${shown_MODULE})
  endif()
  if(NOT ${package}_FOUND)
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

require(libassimp-dev MODULE assimp)
require(libcairo2-dev MODULE cairo)
require(libembree-dev FILE embree4/rtcore.h embree3/rtcore.h)
require(libexpat1-dev MODULE expat)
require(libjansson-dev MODULE jansson)
require(libmeshoptimizer-dev FILE meshoptimizer.h)
require(libminizip-dev MODULE minizip)
require(libpng-dev MODULE libpng)
require(libpopt-dev MODULE popt)
require(libxxhash-dev FILE xxhash.h)
require(opencl-c-headers FILE CL/cl.h)
require(zlib1g-dev MODULE zlib)
require(hershey-fonts-data FILE hershey-fonts/rowmans.jhf)

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "drypoint needs system packages that are missing. On Debian or Ubuntu, run\n"
                      "  sudo apt-get install ${names}\n"
                      "and try again. Other systems need their own equivalents.")
endif()
