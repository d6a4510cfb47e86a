"""The Rust crates that kernels are compiled against."""
