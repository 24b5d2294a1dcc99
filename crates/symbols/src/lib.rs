//! Turns code addresses into names, files and lines.
