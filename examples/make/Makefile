# A project that needs only make and pkg-config. If blockbloom is installed under a prefix of its own:
#     make PKG_CONFIG_PATH=PREFIX/lib/pkgconfig
pkg_config = PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config
libdir := $(shell $(pkg_config) --variable=libdir blockbloom)

CFLAGS ?= -O2 -Wall -Wextra
override CPPFLAGS += $(shell $(pkg_config) --cflags blockbloom)
vpath %.c ..

all: first first-static

# The shared library, which the program finds again where it was installed.
first: first.o
	$(CC) $(LDFLAGS) $^ $(shell $(pkg_config) --libs blockbloom) -Wl,-rpath,$(libdir) -o $@

first-static: first.o
	$(CC) $(LDFLAGS) $^ $(libdir)/libblockbloom.a -lm -o $@

clean:
	$(RM) first first-static first.o

.PHONY: all clean
