// The trace begins and ends with the program, whose region is defined but never entered. Frames
// that are open at the end are left.
//@ arguments: 'two words' größe
//@ status: 3
//@ total: quit visits=1
//@ trace: ^Creator Score-P 9\.0
//@ trace: ^LOCATION_GROUP 0 Name: "Process" <\d+>, Type: PROCESS, Parent: "node::
//@ trace: ^REGION 0 Name: "program" <\d+> \(Aka\. "/.*/program two words größe" .* Role: ARTIFICIAL, Paradigm: MEASUREMENT_SYSTEM
//@ trace: ^REGION \d+ Name: "quit" .* Role: FUNCTION, Paradigm: COMPILER, .* File: "[^"]*/program.c"
//@ trace:
//@   ^PROGRAM_BEGIN 0 \d+ Name: "/.*/program" <\d+>, 2 Arguments: "two words" <\d+>, "größe" <\d+>
//@   ADDITIONAL ATTRIBUTES: \("ProcessId" <\d+>; UINT64; \d+\)
//@   ENTER 0 \d+ Region: "main" <\d+>
//@   ENTER 0 \d+ Region: "quit" <\d+>
//@   LEAVE 0 \d+ Region: "quit" <\d+>
//@   LEAVE 0 \d+ Region: "main" <\d+>
//@   PROGRAM_END 0 \d+ Exit status: UNDEFINED
#include <stdlib.h>

#include "../keep.h"

KEEP void quit(void) { exit(3); }

int main(void) { quit(); }
