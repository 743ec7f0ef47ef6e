// Precompiled for unit tests that need no CodeGen header.

#include "Support.h"
#include <gtest/gtest.h>
#include <random>
