CPPFLAGS = -Iinclude -DNAME='"a gap"' -Wall -Werror

gaps: main.o gap.o table.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -o $@
