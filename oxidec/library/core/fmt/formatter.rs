//! The output and options that a value formats itself with, and the padding rules.

use super::{Arguments, Result, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
    Center,
}

impl Alignment {
    pub(super) fn of(c: char) -> Option<Alignment> {
        match c {
            '<' => Some(Alignment::Left),
            '>' => Some(Alignment::Right),
            '^' => Some(Alignment::Center),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Spec {
    pub fill: char,
    pub align: Option<Alignment>,
    pub plus: bool,
    pub minus: bool,
    pub alternate: bool,
    pub zero: bool,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    /// The `x` or `X` of `{:x?}`.
    pub debug_hex: Option<char>,
}

impl Spec {
    pub const PLAIN: Spec = Spec {
        fill: ' ', align: None, plus: false, minus: false, alternate: false, zero: false,
        width: None, precision: None, debug_hex: None,
    };
}

pub struct Formatter<'a> {
    pub(super) output: &'a mut (dyn Write + 'a),
    pub(super) spec: Spec,
}

#[lacks(flags)]
impl Formatter<'_> {
    pub fn fill(&self) -> char { self.spec.fill }
    pub fn align(&self) -> Option<Alignment> { self.spec.align }
    pub fn width(&self) -> Option<usize> { self.spec.width }
    pub fn precision(&self) -> Option<usize> { self.spec.precision }
    pub fn sign_plus(&self) -> bool { self.spec.plus }
    pub fn sign_minus(&self) -> bool { self.spec.minus }
    pub fn alternate(&self) -> bool { self.spec.alternate }
    pub fn sign_aware_zero_pad(&self) -> bool { self.spec.zero }

    pub fn write_str(&mut self, text: &str) -> Result { self.output.write_str(text) }
    pub fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result { super::write(self.output, arguments) }

    #[precompiled]
    pub(crate) fn repeat(&mut self, c: char, count: usize) -> Result {
        for _ in 0..count {
            self.output.write_char(c)?;
        }
        Ok(())
    }

    /// Writes the fill before a value of `len` characters, and says how much comes after it.
    #[precompiled]
    pub(crate) fn begin_padding(&mut self, len: usize, default: Alignment) -> crate::result::Result<usize, super::Error> {
        let spare = self.spec.width.unwrap_or(0).saturating_sub(len);
        let before = match self.spec.align.unwrap_or(default) {
            Alignment::Left => 0,
            Alignment::Right => spare,
            Alignment::Center => spare / 2,
        };
        self.repeat(self.spec.fill, before)?;
        Ok(spare - before)
    }

    /// Writes text, cut to the precision and filled to the width.
    #[precompiled]
    pub fn pad(&mut self, text: &str) -> Result {
        if self.spec.width.is_none() && self.spec.precision.is_none() {
            return self.write_str(text);
        }
        let mut rest = text.chars();
        let len = rest.by_ref().take(self.spec.precision.unwrap_or(usize::MAX)).count();
        let after = self.begin_padding(len, Alignment::Left)?;
        self.write_str(text.split_at(text.len() - rest.as_str().len()).0)?;
        self.repeat(self.spec.fill, after)
    }

    /// Writes a number whose `len` digits come from `digits`; zeros go between them and the sign.
    #[precompiled]
    pub(super) fn pad_number(
        &mut self, sign: &str, prefix: &str, len: usize, digits: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result {
        let len = sign.len() + prefix.len() + len;
        let after = if self.spec.zero { 0 } else { self.begin_padding(len, Alignment::Right)? };
        self.write_str(sign)?;
        self.write_str(prefix)?;
        if self.spec.zero {
            self.repeat('0', self.spec.width.unwrap_or(0).saturating_sub(len))?;
        }
        digits(self)?;
        self.repeat(self.spec.fill, after)
    }

    pub(super) fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else if self.spec.plus { "+" } else { "" }
    }

    pub fn pad_integral(&mut self, is_nonnegative: bool, prefix: &str, digits: &str) -> Result {
        let prefix = if self.spec.alternate { prefix } else { "" };
        self.pad_number(self.sign(!is_nonnegative), prefix, digits.len(), &mut |f| f.write_str(digits))
    }
}

impl Write for Formatter<'_> {
    fn write_str(&mut self, text: &str) -> Result { self.output.write_str(text) }
}
