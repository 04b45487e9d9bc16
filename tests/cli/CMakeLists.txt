include(command_test.cmake)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  drypoint_command_test(${module})
endforeach()
