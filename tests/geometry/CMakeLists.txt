drypoint_test(test_curvature prepared.c)
drypoint_test(test_oracle prepared.c oracle.c)
drypoint_test(test_families)
drypoint_test(test_shading)
drypoint_test(test_invariance prepared.c)
foreach(test curvature oracle families shading invariance)
  target_link_libraries(test_${test} PRIVATE shapes)
endforeach()

add_test(NAME kernels_are_opencl
         COMMAND clang -x cl -cl-std=CL1.2 -fsyntax-only -Werror -Wno-pragma-once-outside-header
                 -I${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/kernels/all.h)
