add_library(mock_opencl SHARED mock.c)
target_link_libraries(mock_opencl PRIVATE ${CMAKE_DL_LIBS})

foreach(test test_backends test_faults)
  drypoint_test(${test} pair.c ../geometry/prepared.c)
  target_compile_definitions(${test} PRIVATE MOCK_LIBRARY="$<TARGET_FILE:mock_opencl>")
  target_link_libraries(${test} PRIVATE shapes mock_opencl)
endforeach()
foreach(call malloc calloc aligned_alloc reallocarray)
  target_link_options(test_backends PRIVATE LINKER:--wrap=${call})
endforeach()

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME opencl_command
         COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py)
add_custom_target(gpu_bench_for_tests ALL)
add_dependencies(gpu_bench_for_tests gpu_bench)

# They take turns, so that PoCL compiles each kernel once. It and its compiler keep memory until the process ends.
set_tests_properties(test_backends test_faults opencl_command PROPERTIES RESOURCE_LOCK pocl ENVIRONMENT
"POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;\
DRYPOINT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;\
LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")

# A second compiler, for NVIDIA's instruction set. Kernels must need no double precision, which a device may lack.
add_test(NAME kernels_compile_for_nvidia
         COMMAND clang -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -Xclang -cl-ext=-cl_khr_fp64 -O2 -S -o -
                 -Wall -Wno-unused-function -Werror -DDP_GROUP=256 ${PROJECT_BINARY_DIR}/src/lines/opencl/program.cl)
set_tests_properties(kernels_compile_for_nvidia PROPERTIES PASS_REGULAR_EXPRESSION "\\.entry run_gather"
                     FAIL_REGULAR_EXPRESSION "fma\\.|\\.f64|__local_depot|error:")
