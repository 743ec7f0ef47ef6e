regproof_library(reports PCH Support)
regproof_unit_tests(reports PCH Test USES regproof-reports)

# The HTML report's parts become one string in the program.
# The scripts only define things, so their order does not matter.
foreach(language html css js)
  file(GLOB parts CONFIGURE_DEPENDS render/page/*.${language})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
  set(${language} "")
  foreach(part ${parts})
    file(READ ${part} text)
    string(APPEND ${language} "${text}")
  endforeach()
endforeach()
string(CONFIGURE "${html}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_source_files_properties(render/Html.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(render/Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS REGPROOF_VERSION="${PROJECT_VERSION}")
