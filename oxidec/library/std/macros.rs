//! The macros that print. The printer is made first, so that it is what a kernel is told of.

#[macro_export]
macro_rules! print {
    ($($message:tt)*) => { { $crate::rt::Printer::stdout().print($crate::format_args!($($message)*)); } };
}

#[macro_export]
macro_rules! eprint {
    ($($message:tt)*) => { { $crate::rt::Printer::stderr().print($crate::format_args!($($message)*)); } };
}

#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($message:tt)*) => { { $crate::rt::Printer::stdout().print($crate::rt::format_args_nl!($($message)*)); } };
}

#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprint!("\n") };
    ($($message:tt)*) => { { $crate::rt::Printer::stderr().print($crate::rt::format_args_nl!($($message)*)); } };
}

#[macro_export]
macro_rules! dbg {
    () => { $crate::eprintln!("[{}:{}:{}]", $crate::file!(), $crate::line!(), $crate::column!()) };
    ($value:expr $(,)?) => {
        match $value {
            value => {
                $crate::eprintln!("[{}:{}:{}] {} = {:#?}", $crate::file!(), $crate::line!(), $crate::column!(), $crate::stringify!($value), &value);
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::dbg!($value)),+,) };
}

/// A host program has one thread, so a thread's own value is a static.
#[macro_export]
macro_rules! thread_local {
    ($($(#[$attribute:meta])* $visibility:vis static $name:ident: $t:ty = $value:expr);* $(;)?) => { $(
        $(#[$attribute])*
        $visibility static $name: $crate::thread::LocalKey<$t> = $crate::thread::LocalKey::new(|| $value);
    )* };
}

#[unsupported = "`is_x86_feature_detected!`"]
#[macro_export]
macro_rules! is_x86_feature_detected { () => {} }
