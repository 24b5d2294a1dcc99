lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = shapes.cpp
noinst_LTLIBRARIES = libsums.la
libsums_la_SOURCES = sums.f90
bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libshapes.la libsums.la
