//! The standard macros. Those with an empty body are implemented by the compiler, by name.

macro_rules! builtin_macros {
    ($($name:ident)*) => { $(#[builtin_macro] #[macro_export] macro_rules! $name { () => {} })* };
}
builtin_macros! {
    assert cfg column compile_error concat env file format_args include include_bytes include_str
    line module_path option_env panic stringify
}

#[unsupported = "`cfg_select!`"]
#[macro_export]
macro_rules! cfg_select { () => {} }

/// Joins the identifiers in each `[< .. >]`. For the library's own families of functions.
#[builtin_macro]
#[macro_export]
macro_rules! paste { () => {} }

/// Declares real names that we lack, so that a glob import supplies them and a use says so.
#[macro_export]
macro_rules! __lacking {
    ($phrase:tt: types $($ty:ident)*; functions $($function:ident)*) => {
        $(#[unsupported = $phrase] pub struct $ty {})*
        $(#[unsupported = $phrase] pub fn $function() {})*
    };
}

#[macro_export]
macro_rules! __assert_comparison {
    ($left:expr, $op:tt, $right:expr, $shown:literal $(,)?) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $op *right) {
                    $crate::panicking::comparison_failed($shown, &*left, &*right)
                }
            }
        }
    };
    ($left:expr, $op:tt, $right:expr, $shown:literal, $format:expr $(, $($argument:tt)*)?) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $op *right) {
                    $crate::__comparison_panic!($shown, left, right, $format $(, $($argument)*)?)
                }
            }
        }
    };
}

/// Panics with "assertion `left OP right` failed: MESSAGE" and both values, in one template.
#[builtin_macro]
#[macro_export]
macro_rules! __comparison_panic { () => {} }

/// Panics with the literal prefix and then the formatted message, in one template.
#[builtin_macro]
#[macro_export]
macro_rules! __prefixed_panic { () => {} }

#[macro_export]
macro_rules! assert_eq {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        $crate::__assert_comparison!($left, ==, $right, "==" $(, $($message)*)?)
    };
}

#[macro_export]
macro_rules! assert_ne {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        $crate::__assert_comparison!($left, !=, $right, "!=" $(, $($message)*)?)
    };
}

#[macro_export]
macro_rules! debug_assert {
    ($($argument:tt)*) => { if $crate::cfg!(debug_assertions) { $crate::assert!($($argument)*); } };
}

#[macro_export]
macro_rules! debug_assert_eq {
    ($($argument:tt)*) => { if $crate::cfg!(debug_assertions) { $crate::assert_eq!($($argument)*); } };
}

#[macro_export]
macro_rules! debug_assert_ne {
    ($($argument:tt)*) => { if $crate::cfg!(debug_assertions) { $crate::assert_ne!($($argument)*); } };
}

#[macro_export]
macro_rules! unreachable {
    () => { $crate::panic!("internal error: entered unreachable code") };
    ($($message:tt)+) => {
        $crate::__prefixed_panic!("internal error: entered unreachable code: ", $($message)+)
    };
}

#[macro_export]
macro_rules! unimplemented {
    () => { $crate::panic!("not implemented") };
    ($($message:tt)+) => { $crate::__prefixed_panic!("not implemented: ", $($message)+) };
}

#[macro_export]
macro_rules! todo {
    () => { $crate::panic!("not yet implemented") };
    ($($message:tt)+) => { $crate::__prefixed_panic!("not yet implemented: ", $($message)+) };
}

#[macro_export]
macro_rules! matches {
    ($value:expr, $pattern:pat $(if $guard:expr)? $(,)?) => {
        match $value {
            $pattern $(if $guard)? => true,
            _ => false,
        }
    };
}

#[macro_export]
macro_rules! write {
    ($target:expr, $($message:tt)*) => { $target.write_fmt($crate::format_args!($($message)*)) };
}

/// `format_args!` with a line end after the message.
#[builtin_macro]
#[macro_export]
macro_rules! format_args_nl { () => {} }

#[macro_export]
macro_rules! writeln {
    ($target:expr $(,)?) => { $crate::write!($target, "\n") };
    ($target:expr, $($message:tt)*) => { $target.write_fmt($crate::format_args_nl!($($message)*)) };
}
