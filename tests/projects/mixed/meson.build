project('mixed', 'c', 'cpp', 'fortran')

cc = meson.get_compiler('c')
assert(cc.run('int main(void) { return 0; }').returncode() == 0)
assert(cc.has_function('printf'))

shapes = shared_library('shapes', 'shapes.cpp')
sums = static_library('sums', 'sums.f90')
executable('app', 'main.c', link_with: [shapes, sums])
