// A filtered function makes no node, and its callees hang under its caller.
//@ probes: fast portable
//@ sources: parts/util.c
//@ case: exclude
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN
//@     EXCLUDE sort_* # and nothing else
//@   SCOREP_REGION_NAMES_END
//@ file: scorep.filter EXCLUDE sort_\* # and nothing else
//@ not-stderr: sort_\*
//@ tree:
//@   main visits=1
//@     swap visits=4001
//@ case: last-rule-wins
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE * INCLUDE s* EXCLUDE sort_all SCOREP_REGION_NAMES_END
//@ tree:
//@   sort_pair visits=2000
//@     swap visits=4000
//@   swap visits=1
//@ case: file-beats-name
//@ filter:
//@   SCOREP_FILE_NAMES_BEGIN EXCLUDE */util.c SCOREP_FILE_NAMES_END
//@   SCOREP_REGION_NAMES_BEGIN INCLUDE swap SCOREP_REGION_NAMES_END
//@ tree:
//@   main visits=1
//@     sort_all visits=1
//@       sort_pair visits=2000
//@ case: unmatched
//@ filter:
//@   SCOREP_FILE_NAMES_BEGIN EXCLUDE util.c SCOREP_FILE_NAMES_END
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE sort_pair srot_all SCOREP_REGION_NAMES_END
//@ stderr: srot_all
//@ stderr: util\.c
//@ not-stderr: sort_pair
//@ tree:
//@   main visits=1
//@     sort_all visits=1
//@       swap visits=4000
//@     swap visits=1
#include "../keep.h"

void swap(void);

KEEP void sort_pair(void) { swap(), swap(); }
KEEP void sort_all(void) { for (int i = 0; i < 2000; i++) sort_pair(); }

int main(void) {
    sort_all();
    swap();
}
