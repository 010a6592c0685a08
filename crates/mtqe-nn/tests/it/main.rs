//! Each part against plain arithmetic, and the shared loader under contention.

mod checkpoint;
mod kernels;
mod threads;
