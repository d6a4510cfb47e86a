//! Feeding values to a hash function. The bytes are those that rustc's library feeds.
#![incomplete]

use crate::marker::PhantomData;

pub(crate) mod derive {
    #[builtin_derive(Hash)]
    macro_rules! Hash { () => {} }
}
pub use derive::Hash;

pub trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);

    fn hash_slice<H: Hasher>(items: &[Self], state: &mut H) where Self: Sized {
        for item in items {
            Self::hash(item, state);
        }
    }
}

macro_rules! integers {
    ($($unsigned:ident $signed:ident;)*) => { paste! {
        pub trait Hasher {
            fn finish(&self) -> u64;
            fn write(&mut self, bytes: &[u8]);
            $(
                #[inline] fn [<write_ $unsigned>](&mut self, value: $unsigned) { self.write(&value.to_ne_bytes()) }
                #[inline] fn [<write_ $signed>](&mut self, value: $signed) { self.[<write_ $unsigned>](value as $unsigned) }
            )*
        }
        impl<H: Hasher + ?Sized> Hasher for &mut H {
            fn finish(&self) -> u64 { H::finish(self) }
            fn write(&mut self, bytes: &[u8]) { H::write(self, bytes) }
            $(
                #[inline] fn [<write_ $unsigned>](&mut self, value: $unsigned) { H::[<write_ $unsigned>](self, value) }
                #[inline] fn [<write_ $signed>](&mut self, value: $signed) { H::[<write_ $signed>](self, value) }
            )*
        }
        $(integers!(@hash $unsigned); integers!(@hash $signed);)*
    } };
    (@hash $t:ident) => { paste! {
        impl Hash for $t {
            #[inline] fn hash<H: Hasher>(&self, state: &mut H) { state.[<write_ $t>](*self) }
            #[inline]
            fn hash_slice<H: Hasher>(items: &[$t], state: &mut H) {
                state.write(unsafe { crate::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) })
            }
        }
    } };
}
integers!(u8 i8; u16 i16; u32 i32; u64 i64; u128 i128; usize isize;);

macro_rules! hashes {
    ($([$($generics:tt)*] $t:ty, |$value:ident, $state:ident| $body:expr;)*) => { $(
        impl<$($generics)*> Hash for $t {
            #[inline]
            fn hash<H: Hasher>(&self, $state: &mut H) { let $value = self; $body }
        }
    )* };
}
hashes! {
    [] bool, |value, state| state.write_u8(*value as u8);
    [] char, |value, state| state.write_u32(*value as u32);
    [] str, |text, state| { state.write(text.as_bytes()); state.write_u8(0xFF) };
    [T: Hash] [T], |items, state| { state.write_usize(items.len()); T::hash_slice(items, state) };
    [T: Hash, const N: usize] [T; N], |items, state| <[T] as Hash>::hash(items, state);
    [T: Hash + ?Sized] &T, |value, state| T::hash(&**value, state);
    [T: Hash + ?Sized] &mut T, |value, state| T::hash(&**value, state);
    [T: ?Sized] *const T, |pointer, state| state.write_usize(pointer.addr());
    [T: ?Sized] *mut T, |pointer, state| state.write_usize(pointer.addr());
    [T: ?Sized] PhantomData<T>, |_marker, _state| ();
}

pub trait BuildHasher {
    type Hasher: Hasher;
    fn build_hasher(&self) -> Self::Hasher;

    fn hash_one<T: Hash>(&self, value: T) -> u64 where Self: Sized {
        let mut hasher = self.build_hasher();
        value.hash(&mut hasher);
        hasher.finish()
    }
}

pub struct BuildHasherDefault<H>(PhantomData<fn() -> H>);

impl<H> BuildHasherDefault<H> {
    pub const fn new() -> Self { Self(PhantomData) }
}
impl<H> Default for BuildHasherDefault<H> {
    fn default() -> Self { Self::new() }
}
impl<H> Clone for BuildHasherDefault<H> {
    fn clone(&self) -> Self { Self::new() }
}
impl<H: Default + Hasher> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;
    fn build_hasher(&self) -> H { H::default() }
}

#[unsupported = "`SipHasher`"]
pub struct SipHasher;
