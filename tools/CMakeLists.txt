file(GLOB sources CONFIGURE_DEPENDS regproof/*.cpp)
add_executable(regproof ${sources})
regproof_configure(regproof Support)
target_link_libraries(regproof PRIVATE regproof-fuzz regproof-workflows llvm-code)
set_property(SOURCE regproof/Main.cpp PROPERTY
  COMPILE_DEFINITIONS REGPROOF_VERSION="${PROJECT_VERSION}")

if(BUILD_TESTING)
  add_library(faulty-pass MODULE tests/faulty/FaultyPass.cpp)
  file(GLOB sources CONFIGURE_DEPENDS tests/samples/*.cpp)
  add_library(sample-passes MODULE ${sources})
  foreach(plugin faulty-pass sample-passes)
    regproof_configure(${plugin} CodeGen)
    set_target_properties(${plugin} PROPERTIES
      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endforeach()
endif()
regproof_lit_tests(tools tests)

# The plugin takes LLVM's code from the program that loads it.
add_library(regproof-plugin MODULE Plugin.cpp)
regproof_configure(regproof-plugin CodeGen)
target_link_libraries(regproof-plugin PRIVATE regproof-fuzz)
set_target_properties(regproof-plugin PROPERTIES PREFIX "")
