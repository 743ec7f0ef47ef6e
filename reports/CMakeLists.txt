regproof_library(reports PCH Support)
regproof_unit_tests(reports PCH Test USES regproof-reports)

# The HTML report's parts become one string in the program.
foreach(part Page.html Page.css Dom.js Ranges.js Graph.js Summary.js Findings.js)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/render/page/${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} ${part})
endforeach()
string(CONFIGURE "${Page.html}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_source_files_properties(render/Html.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(render/Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS REGPROOF_VERSION="${PROJECT_VERSION}")
