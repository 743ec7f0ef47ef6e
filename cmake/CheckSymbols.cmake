# cmake -DNM= -DLIBRARY= -DFORBIDDEN=<regex> -DEXPECTED=<regex> -P CheckSymbols.cmake
# Fails if a library defines or needs a symbol that matches FORBIDDEN. EXPECTED
# must match, which shows that the symbols were really read.

execute_process(COMMAND ${NM} --demangle ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${EXPECTED}")
  message(FATAL_ERROR "${LIBRARY} has no symbol that matches ${EXPECTED}")
endif()
string(REGEX MATCH "${FORBIDDEN}[^\n]*" found "${symbols}")
if(found)
  message(FATAL_ERROR "${LIBRARY} must not use ${found}")
endif()
