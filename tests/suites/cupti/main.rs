//! The CUDA adapter without a GPU: its facts against NVIDIA's headers, whole runs against a
//! stand-in that is compiled with them, and the real CUPTI's refusals.

mod checker;
mod headers;
mod lab;
mod loading;
mod recording;
mod shutdown;
