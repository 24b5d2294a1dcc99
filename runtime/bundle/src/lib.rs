//! Builds the run-time libraries and carries them inside the commands.
