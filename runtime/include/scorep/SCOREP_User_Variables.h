/* Two variables for code that passes them to SCOREP_User_RegionBegin. The runtime ignores them. */

#ifndef SCOREP_USER_VARIABLES_H
#define SCOREP_USER_VARIABLES_H

#include "SCOREP_User_Types.h"

#ifdef __GNUC__
#define SCOREP_USER_UNUSED_ __attribute__((unused))
#else
#define SCOREP_USER_UNUSED_
#endif

static const char *SCOREP_User_LastFileName SCOREP_USER_UNUSED_;
static SCOREP_SourceFileHandle SCOREP_User_LastFileHandle SCOREP_USER_UNUSED_;

#endif
