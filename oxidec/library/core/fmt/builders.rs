//! The helpers that `Debug` impls list their parts with, on one line or, under `{:#?}`, on many.

use super::*;

/// Indents every line that passes through it.
struct Indented<'a> {
    output: &'a mut dyn Write,
    is_at_line_start: bool,
}

impl Write for Indented<'_> {
    fn write_str(&mut self, text: &str) -> Result {
        for c in text.chars() {
            if self.is_at_line_start {
                self.output.write_str("    ")?;
            }
            self.is_at_line_start = c == '\n';
            self.output.write_char(c)?;
        }
        Ok(())
    }
}

/// A bracketed run of entries.
struct Entries<'a, 'b> {
    f: &'a mut Formatter<'b>,
    result: Result,
    count: usize,
}

impl<'a, 'b> Entries<'a, 'b> {
    fn new(f: &'a mut Formatter<'b>, opening: &str) -> Self {
        let result = f.write_str(opening);
        Self { f, result, count: 0 }
    }

    /// `first` comes before the first entry, and `gap` after that on one line.
    #[precompiled]
    fn add(&mut self, first: &str, gap: &str, entry: &dyn Fn(&mut Formatter<'_>) -> Result) {
        let (f, is_first) = (&mut *self.f, self.count == 0);
        self.count += 1;
        self.result = self.result.and_then(|()| {
            if is_first {
                f.write_str(first)?;
            }
            if !f.alternate() {
                f.write_str(if is_first { gap } else { ", " })?;
                return entry(f);
            }
            if is_first {
                f.write_str("\n")?;
            }
            let spec = f.spec;
            let mut indented = Indented { output: &mut *f.output, is_at_line_start: true };
            entry(&mut Formatter { output: &mut indented, spec })?;
            indented.write_str(",\n")
        });
    }

    /// Adds `..` after the entries.
    fn close_early(&mut self, closing: &str) -> Result {
        self.result?;
        self.f.write_str(if self.count == 0 { ".." } else if self.f.alternate() { "    ..\n" } else { ", .." })?;
        self.f.write_str(closing)
    }

    #[precompiled]
    fn close(&mut self, closing: &str) -> Result {
        self.result?;
        self.f.write_str(closing)
    }
}

pub struct DebugStruct<'a, 'b>(Entries<'a, 'b>);
pub struct DebugTuple<'a, 'b>(Entries<'a, 'b>, /* has no name */ bool);
pub struct DebugList<'a, 'b>(Entries<'a, 'b>, /* closing */ &'static str);
pub type DebugSet<'a, 'b> = DebugList<'a, 'b>;
pub struct DebugMap<'a, 'b>(Entries<'a, 'b>);

impl<'b> Formatter<'b> {
    pub fn debug_struct<'a>(&'a mut self, name: &str) -> DebugStruct<'a, 'b> { DebugStruct(Entries::new(self, name)) }
    pub fn debug_tuple<'a>(&'a mut self, name: &str) -> DebugTuple<'a, 'b> { DebugTuple(Entries::new(self, name), name.is_empty()) }
    pub fn debug_list<'a>(&'a mut self) -> DebugList<'a, 'b> { DebugList(Entries::new(self, "["), "]") }
    pub fn debug_set<'a>(&'a mut self) -> DebugSet<'a, 'b> { DebugList(Entries::new(self, "{"), "}") }
    pub fn debug_map<'a>(&'a mut self) -> DebugMap<'a, 'b> { DebugMap(Entries::new(self, "{")) }
}

impl DebugStruct<'_, '_> {
    #[precompiled]
    pub fn field(&mut self, name: &str, value: &dyn Debug) -> &mut Self {
        self.0.add(" {", " ", &|f| {
            f.write_str(name)?;
            f.write_str(": ")?;
            value.fmt(f)
        });
        self
    }

    pub fn finish(&mut self) -> Result {
        self.0.close(if self.0.count == 0 { "" } else if self.0.f.alternate() { "}" } else { " }" })
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.0.close(if self.0.count == 0 { " { .. }" } else if self.0.f.alternate() { "    ..\n}" } else { ", .. }" })
    }
}

#[lacks(finish_non_exhaustive)]
impl DebugTuple<'_, '_> {
    #[precompiled]
    pub fn field(&mut self, value: &dyn Debug) -> &mut Self {
        self.0.add("(", "", &|f| value.fmt(f));
        self
    }

    pub fn finish(&mut self) -> Result {
        let needs_comma = self.1 && self.0.count == 1 && !self.0.f.alternate();
        self.0.close(if self.0.count == 0 { "" } else if needs_comma { ",)" } else { ")" })
    }
}

impl DebugList<'_, '_> {
    #[precompiled]
    pub fn entry(&mut self, value: &dyn Debug) -> &mut Self {
        self.0.add("", "", &|f| value.fmt(f));
        self
    }

    pub fn entries<D: Debug, I: IntoIterator<Item = D>>(&mut self, values: I) -> &mut Self {
        for value in values {
            self.entry(&value);
        }
        self
    }

    pub fn finish(&mut self) -> Result { self.0.close(self.1) }
    pub fn finish_non_exhaustive(&mut self) -> Result { self.0.close_early(self.1) }
}

#[lacks(key, value)]
impl DebugMap<'_, '_> {
    pub fn entry(&mut self, key: &dyn Debug, value: &dyn Debug) -> &mut Self {
        self.0.add("", "", &|f| {
            key.fmt(f)?;
            f.write_str(": ")?;
            value.fmt(f)
        });
        self
    }

    pub fn entries<K: Debug, V: Debug, I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) -> &mut Self {
        for (key, value) in pairs {
            self.entry(&key, &value);
        }
        self
    }

    pub fn finish(&mut self) -> Result { self.0.close("}") }
    pub fn finish_non_exhaustive(&mut self) -> Result { self.0.close_early("}") }
}
