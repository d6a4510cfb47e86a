//! Joining operations into a tuple, and taking the parts of one.

use crate::device_operation::{DeviceOp, ExecutionContext, Step, Value, failed_before, value};
use crate::error::DeviceError;
use core::cell::RefCell;
use std::rc::Rc;

pub trait Zippable<O>: Sized {
    fn zip(self) -> Step<Value<()>, Self, O>;
}

#[macro_export]
macro_rules! zip {
    ($op:expr $(,)?) => { $op };
    ($($op:expr),+ $(,)?) => { $crate::device_operation::Zippable::zip(($($op),+)) };
}

#[macro_export]
macro_rules! unzip {
    ($op:expr) => { $op.unzip() };
}

/// One element of an operation's tuple. The first of the parts to run runs the operation.
pub struct Part<Op: DeviceOp, Parts, T> {
    source: Rc<RefCell<(Option<Op>, Option<Parts>)>>,
    split: fn(Op::Output) -> Parts,
    take: fn(&mut Parts) -> Option<T>,
}

impl<Op: DeviceOp, Parts, T> DeviceOp for Part<Op, Parts, T> {
    type Output = T;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<T, DeviceError> {
        let mut source = self.source.borrow_mut();
        if let Some(op) = source.0.take() {
            source.1 = Some((self.split)(unsafe { op.execute(context) }?));
        }
        source.1.as_mut().and_then(self.take).ok_or_else(failed_before)
    }
}

macro_rules! tuples {
    ($($name:ident $whole:tt $parts:tt, $last:ident $end:tt: $($T:ident $Op:ident $n:tt)*;)*) => { $(
        impl<$($T, $Op: DeviceOp<Output = $T>),*> Zippable<$whole> for ($($Op,)*) {
            fn zip(self) -> Step<Value<()>, Self, $whole> {
                Step::new(value(()), self, |(), ops, context| Ok(($(unsafe { ops.$n.execute(context) }?,)*)))
            }
        }

        pub trait $name<$($T),*>: DeviceOp<Output = $whole> {
            fn first(self) -> Step<Self, (), A> { Step::new(self, (), |whole, (), _| Ok(whole.0)) }
            fn last(self) -> Step<Self, (), $last> { Step::new(self, (), |whole, (), _| Ok(whole.$end)) }

            fn unzip(self) -> ($(Part<Self, $parts, $T>,)*) {
                let source = Rc::new(RefCell::new((Some(self), None)));
                let split: fn($whole) -> $parts = |whole| ($(Some(whole.$n),)*);
                ($(Part { source: source.clone(), split, take: |parts| parts.$n.take() },)*)
            }
        }

        impl<$($T,)* Op: DeviceOp<Output = $whole>> $name<$($T),*> for Op {}
    )* };
}

tuples! {
    Unzippable1 (A,) (Option<A>,), A 0: A P 0;
    Unzippable2 (A, B) (Option<A>, Option<B>), B 1: A P 0 B Q 1;
    Unzippable3 (A, B, C) (Option<A>, Option<B>, Option<C>), C 2: A P 0 B Q 1 C R 2;
    Unzippable4 (A, B, C, D) (Option<A>, Option<B>, Option<C>, Option<D>), D 3: A P 0 B Q 1 C R 2 D S 3;
    Unzippable5 (A, B, C, D, E) (Option<A>, Option<B>, Option<C>, Option<D>, Option<E>), E 4:
        A P 0 B Q 1 C R 2 D S 3 E T 4;
    Unzippable6 (A, B, C, D, E, F) (Option<A>, Option<B>, Option<C>, Option<D>, Option<E>, Option<F>), F 5:
        A P 0 B Q 1 C R 2 D S 3 E T 4 F U 5;
}
