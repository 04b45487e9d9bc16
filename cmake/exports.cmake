# cmake -DHEADERS=FOLDER -DOUTPUT=FILE -P exports.cmake
# Writes the linker's version script that exports the functions of the public headers, and nothing else.
file(GLOB headers ${HEADERS}/*.h)
set(functions "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  string(REGEX MATCHALL "dp_[a-z0-9_]+\\(" found "${text}")
  list(APPEND functions ${found})
endforeach()
list(TRANSFORM functions REPLACE "(.*)\\(" "    \\1")
list(JOIN functions ";\n" functions)
file(WRITE ${OUTPUT} "{\n  global:\n${functions};\n  local: *;\n};\n")
