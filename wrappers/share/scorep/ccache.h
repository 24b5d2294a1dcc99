/* scorep includes this when ccache, standing before it, runs the preprocessor. A file that mentions
 * __TIME__ makes ccache run it for every lookup, which lets scorep report its settings. */
