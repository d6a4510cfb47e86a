//! What `format_args!` and `panic!` expand to.
//!
//! A template has one `{:spec}` for each value, in order, with `*` for a width or precision that
//! comes from the list too. The list is `(first, (second, ()))`, so its types stay known, and a
//! kernel's panic can record its numbers without any formatting code.

use super::formatter::Spec;
use super::*;
use crate::marker::PhantomData;

/// `Style` is the trait object type of the trait to format with, or `Count`.
#[lang = "format_argument"]
pub struct Argument<'a, T: ?Sized, Style: ?Sized>(&'a T, PhantomData<Style>);

pub struct Count;

#[inline]
pub const fn count(value: &usize) -> Argument<'_, usize, Count> { Argument(value, PhantomData) }

pub trait Element {
    fn format(&self, f: &mut Formatter<'_>) -> Result;
    fn count(&self) -> Option<usize> { None }
}

impl Element for Argument<'_, usize, Count> {
    fn format(&self, f: &mut Formatter<'_>) -> Result { Display::fmt(self.0, f) }
    fn count(&self) -> Option<usize> { Some(*self.0) }
}

macro_rules! styles {
    ($($make:ident $Style:ident;)*) => { $(
        #[inline]
        pub const fn $make<T: $Style + ?Sized>(value: &T) -> Argument<'_, T, dyn $Style> { Argument(value, PhantomData) }

        impl<T: $Style + ?Sized> Element for Argument<'_, T, dyn $Style> {
            fn format(&self, f: &mut Formatter<'_>) -> Result { <T as $Style>::fmt(self.0, f) }
        }
    )* };
}
styles! {
    display Display; debug Debug; lower_hex LowerHex; upper_hex UpperHex; octal Octal;
    binary Binary; lower_exp LowerExp; upper_exp UpperExp; pointer Pointer;
}

pub trait List {
    fn split(&self) -> Option<(&dyn Element, &dyn List)>;
}

impl List for () {
    fn split(&self) -> Option<(&dyn Element, &dyn List)> { None }
}

impl<E: Element, Rest: List> List for (E, Rest) {
    fn split(&self) -> Option<(&dyn Element, &dyn List)> { Some((&self.0, &self.1)) }
}

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    template: &'static str,
    list: &'a dyn List,
}

impl<'a> Arguments<'a> {
    #[inline]
    #[lang = "format_args"]
    pub const fn new(template: &'static str, list: &'a dyn List) -> Self { Self { template, list } }

    pub fn as_str(&self) -> Option<&'static str> { if self.template.contains(['{', '}']) { None } else { Some(self.template) } }

    fn next_element(&mut self) -> crate::result::Result<&'a dyn Element, Error> {
        let (element, rest) = self.list.split().ok_or(Error)?;
        self.list = rest;
        Ok(element)
    }

    fn peek(&self, ahead: usize) -> Option<char> { self.template.chars().nth(ahead) }

    fn advance(&mut self) -> Option<char> {
        let mut chars = self.template.chars();
        let next = chars.next();
        self.template = chars.as_str();
        next
    }

    fn eat(&mut self, wanted: char) -> bool { self.peek(0) == Some(wanted) && self.advance().is_some() }

    fn number(&mut self) -> Option<usize> {
        if self.eat('*') {
            return self.next_element().ok()?.count();
        }
        let mut number = None::<usize>;
        while let Some(digit) = self.peek(0).and_then(|c| c.to_digit(10)) {
            number = Some(number.unwrap_or(0) * 10 + digit as usize);
            self.advance();
        }
        number
    }

    /// Reads up to the closing brace.
    fn spec(&mut self) -> Spec {
        let mut spec = Spec::PLAIN;
        if self.eat(':') {
            if self.peek(0) != Some('}') && self.peek(1).and_then(Alignment::of).is_some() {
                spec.fill = self.advance().unwrap_or(' ');
            }
            spec.align = self.peek(0).and_then(Alignment::of);
            if spec.align.is_some() {
                self.advance();
            }
            spec.plus = self.eat('+');
            spec.minus = self.eat('-');
            spec.alternate = self.eat('#');
            spec.zero = self.eat('0');
            spec.width = self.number();
            spec.precision = if self.eat('.') { self.number() } else { None };
            spec.debug_hex = if self.peek(1) == Some('?') { self.advance() } else { None };
        }
        while !matches!(self.advance(), Some('}') | None) {}
        spec
    }
}

#[precompiled]
pub fn write(output: &mut dyn Write, mut arguments: Arguments<'_>) -> Result {
    let mut f = Formatter { output, spec: Spec::PLAIN };
    loop {
        let brace = arguments.template.bytes().position(|byte| byte == b'{' || byte == b'}');
        let (text, rest) = arguments.template.split_at(brace.unwrap_or(arguments.template.len()));
        f.write_str(text)?;
        arguments.template = rest;
        let Some(brace) = arguments.advance() else { return Ok(()) };
        if arguments.eat(brace) {
            f.write_char(brace)?;
        } else {
            f.spec = arguments.spec();
            arguments.next_element()?.format(&mut f)?;
        }
    }
}

impl Display for Arguments<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result { write(f.output, *self) }
}

impl Debug for Arguments<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result { write(f.output, *self) }
}
