AC_INIT([mixed], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_FC
LT_INIT([disable-static])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [], [AC_MSG_ERROR([the test program did not run])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
