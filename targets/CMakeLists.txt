regproof_library(targets PCH CodeGen USES regproof-oracle)

# Each driver becomes a string literal, in a file that its target includes.
file(GLOB drivers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} */*.s)
foreach(driver ${drivers})
  file(READ ${PROJECT_SOURCE_DIR}/${driver} text)
  file(CONFIGURE OUTPUT embedded/${driver}.inc CONTENT "R\"asm(@text@)asm\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${driver})
endforeach()
target_include_directories(regproof-targets PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
