/* Starts the CUDA and NVTX adapters. Only CUDA programs link this library. */

#define _GNU_SOURCE
#include <link.h>
#include <string.h>

__attribute__((weak)) void scorep_cuda_start(const char *toolkit_or_null);
__attribute__((weak)) void scorep_nvtx_start(void);

/* The note that crates/driver/src/link/toolkit.rs writes. Its text is the toolkit's root. */
static const char OWNER[] = "scorep";
enum { CUDA_TOOLKIT = 1 };

static const char *toolkit_in(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t name = at + sizeof *note;
        size_t text = (name + note->n_namesz + alignment - 1) & -alignment;
        size_t end = text + note->n_descsz;
        if (end <= size && note->n_type == CUDA_TOOLKIT && note->n_namesz == sizeof OWNER &&
            !memcmp(notes + name, OWNER, sizeof OWNER) && end > text && !notes[end - 1])
            return notes + text;
        at = (end + alignment - 1) & -alignment;
    }
    return NULL;
}

/* The executable comes first, so its toolkit wins over that of a library. */
static int find_toolkit(struct dl_phdr_info *binary, size_t size, void *result)
{
    (void)size;
    const char **toolkit = result;
    for (int i = 0; i < binary->dlpi_phnum && !*toolkit; i++) {
        const ElfW(Phdr) *segment = &binary->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE && segment->p_vaddr)
            *toolkit = toolkit_in((const char *)(binary->dlpi_addr + segment->p_vaddr),
                                  segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    }
    return *toolkit != NULL;
}

/* Runs before the constructors of the program, which register its kernels with CUDA. */
__attribute__((constructor)) static void start(void)
{
    const char *toolkit = NULL;
    dl_iterate_phdr(find_toolkit, &toolkit);
    if (scorep_cuda_start)
        scorep_cuda_start(toolkit);
    if (scorep_nvtx_start)
        scorep_nvtx_start();
}
