//! Facts about types.
#![incomplete]

pub const fn type_name<T: ?Sized>() -> &'static str { crate::intrinsics::type_name::<T>() }

pub const fn type_name_of_val<T: ?Sized>(_: &T) -> &'static str { type_name::<T>() }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u64);

impl TypeId {
    #[inline] pub fn of<T: ?Sized + 'static>() -> TypeId { TypeId(crate::intrinsics::type_id::<T>()) }
}

pub trait Any: 'static {
    fn type_id(&self) -> TypeId;
}

impl<T: ?Sized + 'static> Any for T {
    fn type_id(&self) -> TypeId { TypeId::of::<T>() }
}

/// For trait objects whose `$id` method gives the `TypeId` of what they hold.
macro_rules! downcasts {
    ($Trait:ident $id:ident: $($Object:ty),*) => { $(
        impl $Object {
            pub fn is<T: $Trait + 'static>(&self) -> bool { $Trait::$id(self) == $crate::any::TypeId::of::<T>() }
            pub fn downcast_ref<T: $Trait + 'static>(&self) -> Option<&T> {
                if self.is::<T>() { Some(unsafe { &*(self as *const Self as *const T) }) } else { None }
            }
            pub fn downcast_mut<T: $Trait + 'static>(&mut self) -> Option<&mut T> {
                if self.is::<T>() { Some(unsafe { &mut *(self as *mut Self as *mut T) }) } else { None }
            }
        }
    )* };
}
pub(crate) use downcasts;
downcasts!(Any type_id: dyn Any, dyn Any + Send, dyn Any + Send + Sync);

macro_rules! opaque {
    ($($t:ty),*) => { $(
        impl crate::fmt::Debug for $t {
            fn fmt(&self, f: &mut crate::fmt::Formatter<'_>) -> crate::fmt::Result { f.write_str("Any { .. }") }
        }
    )* };
}
opaque!(dyn Any, dyn Any + Send, dyn Any + Send + Sync);
