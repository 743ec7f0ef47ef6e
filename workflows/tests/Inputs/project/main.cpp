#include "gap.h"

int main(int Count, char **) { return gap(sum(Table, Count), Count * 3); }
