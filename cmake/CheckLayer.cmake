# Fails if a file in ROOT/FOLDER includes one of the project's from outside the
# folders in VISIBLE, which has commas between them.

string(REPLACE , | allowed ${VISIBLE})
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${FOLDER}/*.h ${ROOT}/${FOLDER}/*.cpp)
foreach(file IN LISTS files)
  file(STRINGS ${ROOT}/${file} lines
    REGEX "^#include \"(support|bundler|runtime-glue|wrapper|driver)/")
  list(FILTER lines EXCLUDE REGEX "\"(${allowed})/")
  foreach(line IN LISTS lines)
    message(SEND_ERROR "${file} has ${line}, but ${FOLDER} may use only ${VISIBLE}")
  endforeach()
endforeach()
