"""The grammar of Rust, and the LALR(1) tables that lark builds from it."""
