//! Inline PTX.

/// `ptx_asm!("add.u32 %0, %1, 1;", out("=r") y, in("r") x)`, with CUDA's operand constraints.
#[builtin_macro]
#[macro_export]
macro_rules! ptx_asm { () => {} }
