#include <stdio.h>

int InitializeInjectionNvtx2(void *export_table) {
    (void)export_table;
    return fputs("the other tool is asked\n", stderr) >= 0;
}

int InitializeInjectionNvtx2Preinject(void *export_table) {
    return InitializeInjectionNvtx2(export_table);
}
