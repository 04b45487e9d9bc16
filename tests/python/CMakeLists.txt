foreach(module test_drawing.py test_inputs.py test_manual.py test_safety.py test_views.py test_works.py)
  drypoint_python_test(${module})
endforeach()
