# `cmake --install` and `cpack`. The command finds the fuzz targets beside
# itself, and the plugin in ../lib.

include(GNUInstallDirs)
set_target_properties(regproof regproof-plugin ${fuzz_targets} PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS regproof ${fuzz_targets} DESTINATION bin)
install(TARGETS regproof-plugin DESTINATION lib)
install(FILES docs/regproof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.1 EXCLUDE)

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
include(CPack)
