#include "gap.h"

const int Table[4] = {2, 3, 5, 7};
