//! Types that describe a kernel's configuration. None of them generates code.

use core::marker::PhantomData;

pub trait Shape: 'static {
    const RANK: u8;
    /// Axes past the rank are 1.
    const EXTENTS: [usize; 3];
    /// `None` if the count overflows.
    const ELEMENTS: Option<usize>;
}

const fn volume([x, y, z]: [usize; 3]) -> Option<usize> {
    if let Some(area) = x.checked_mul(y) { area.checked_mul(z) } else { None }
}

macro_rules! shapes {
    ($($Shape:ident $rank:literal <$($D:ident),*> $extents:expr;)*) => { $(
        pub enum $Shape<$(const $D: usize),*> {}

        impl<$(const $D: usize),*> $Shape<$($D),*> {
            $(pub const $D: usize = $D;)*
        }

        impl<$(const $D: usize),*> Shape for $Shape<$($D),*> {
            const RANK: u8 = $rank;
            const EXTENTS: [usize; 3] = $extents;
            const ELEMENTS: Option<usize> = volume(Self::EXTENTS);
        }
    )* };
}
shapes! {
    Shape1 1 <D0> [D0, 1, 1];
    Shape2 2 <D0, D1> [D0, D1, 1];
    Shape3 3 <D0, D1, D2> [D0, D1, D2];
}

macro_rules! tags {
    ($($Kind:ident: $($Tag:ident)*;)*) => { $(
        pub trait $Kind: 'static {}
        $(pub enum $Tag {} impl $Kind for $Tag {})*
    )* };
}
tags! {
    Layout: RowMajor ColumnMajor;
    MemorySpace: Global Shared Register TensorMemory;
    Scope: Thread Warp WarpGroup Block Cluster;
    AtomKind: ;
}

macro_rules! bundles {
    ($($Name:ident $Spec:ident <$($P:ident: $Bound:ident as $Member:ident),*>;)*) => { $(
        pub struct $Name<$($P: $Bound),*>(PhantomData<fn() -> ($(*const $P),*)>);

        pub trait $Spec: 'static {
            $(type $Member: $Bound;)*
        }

        impl<$($P: $Bound),*> $Spec for $Name<$($P),*> {
            $(type $Member = $P;)*
        }
    )* };
}
bundles! {
    Tile TileSpec <S: Shape as Shape, L: Layout as Layout, M: MemorySpace as MemorySpace, Q: Scope as Scope>;
    Atom AtomSpec <K: AtomKind as Kind, S: Shape as Shape, Q: Scope as Scope>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolicyId {
    namespace: u64,
    value: u64,
}

impl PolicyId {
    pub const fn new(namespace: u64, value: u64) -> Self { Self { namespace, value } }
    pub const fn namespace(self) -> u64 { self.namespace }
    pub const fn value(self) -> u64 { self.value }
}

pub trait Policy: 'static {
    const ID: PolicyId;
}
