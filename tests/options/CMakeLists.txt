drypoint_test(test_options)

# A locale with decimal commas, which few systems have installed.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
add_test(NAME make_comma_locale COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE)
set_tests_properties(make_comma_locale PROPERTIES FIXTURES_SETUP comma_locale)

drypoint_test(test_locale)
set_tests_properties(test_locale PROPERTIES FIXTURES_REQUIRED comma_locale ENVIRONMENT LOCPATH=${locales})
