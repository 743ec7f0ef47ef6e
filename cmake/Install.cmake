# `cmake --install` and `cpack`. The command finds the fuzz targets beside
# itself, the plugin in ../lib, and all else in ../share/regproof.

include(GNUInstallDirs)
set_target_properties(regproof regproof-plugin ${fuzz_targets} PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS regproof ${fuzz_targets} DESTINATION bin)
install(TARGETS regproof-plugin DESTINATION lib)
install(FILES docs/regproof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.1 EXCLUDE)

# share/regproof is laid out as a checkout. Besides the corpus it has the source,
# since each LLVM needs a regproof that is built against it.
get_directory_property(folders SUBDIRECTORIES)
list(FILTER folders EXCLUDE REGEX "/bench/[^/]*$")
install(DIRECTORY ${folders} bench cmake compat corpus docs DESTINATION share/regproof
  USE_SOURCE_PERMISSIONS PATTERN tests EXCLUDE)
install(DIRECTORY engine/tests DESTINATION share/regproof/engine)
install(FILES CMakeLists.txt CMakePresets.json README.md CHANGELOG.md DESTINATION share/regproof)
install(FILES ci/common.sh ci/known.txt DESTINATION share/regproof/ci)
install(PROGRAMS ci/real-code DESTINATION share/regproof/ci)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/regproof SYMBOLIC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The regproof developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Verifier and fuzzer for LLVM's register pipeline")
set(CPACK_PACKAGE_DESCRIPTION "Checks that LLVM ${LLVM_VERSION_MAJOR}'s machine passes keep liveness true
and behaviour unchanged, and explains where they do not.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For triage of C and C++, and for running counterexamples.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, qemu-user")
# For real code, and for building against another LLVM.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libstb-dev, googletest, csmith, libcsmith-dev, g++, g++-aarch64-linux-gnu, \
g++-arm-linux-gnueabihf, g++-i686-linux-gnu, g++-riscv64-linux-gnu, \
cmake, ninja-build, ccache, clang-22, lld-22, \
libz3-dev, libclang-rt-22-dev")
include(CPack)
