- id: oxidec-check
  name: oxidec check
  description: Type-checks and borrow-checks GPU kernels written in Rust.
  entry: oxidec check
  # Whole folders, since a changed `mod` file cannot be checked without the file that declares it.
  args: [.]
  pass_filenames: false
  language: python
  files: (\.rs|Cargo\.toml)$
