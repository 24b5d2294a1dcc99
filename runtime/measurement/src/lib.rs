//! The shared library that joins the core, the probes and the adapters.
