//! Upstream makes a type for each rank, and a trait for each function that takes any rank. Code
//! that avoids the glob import lists those names, so they exist here, and add nothing.

macro_rules! ranked_types {
    ($($name:ident)*) => { $(core::paste! {
        pub use super::{$name as [<$name _0>], $name as [<$name _1>], $name as [<$name _2>], $name as [<$name _3>]};
        pub use super::{$name as [<$name _4>], $name as [<$name _5>], $name as [<$name _6>]};
    })* };
}
ranked_types!(Tile Tensor Shape Array Partition PartitionMut PointerTile MappedPartitionMut PartitionIndex);

macro_rules! dispatch_traits {
    ($($name:ident)*) => { $(pub trait $name {})* };
}
dispatch_traits! {
    Absf Absi Addf Addi Addptr AddptrTile Andi Atan2 AtomicCasTko AtomicRmwTko Bitcast Broadcast
    CastTileConst CastTileMut Cat Ceil Cmpf Cmpi Constant ConvertTile Cos Cosh Divf Divi EqTile Exp
    Exp2 Exti Extract Floor Fma Fpowi Ftof Ftoi GeTile GetIndexSpaceShape GetShapeDim GetTensorBase
    GetTensorShape GetTensorToken GtTile IntToPtr Iota Itof LeTile LoadPtrTko LoadTensor LoadTile
    LoadTileLike LoadTileMut LoadTileMutAtCurrentBlock LoadViewTko LoadViewTkoMut Log Log2 LtTile
    MakePartitionView MakePartitionViewMut MakeTensorView MaxTile Maxf Maxi MinTile Minf Mini Mma
    Mmaf MmafScaled Mmai Mulf Mulhii Muli NeTile Negf Negi Noti Ori Pack Permute PermuteArray Pow
    PtrToInt PtrToPtr Reduce ReduceMax ReduceMin ReduceProd ReduceSum Remf Remi Reshape Rsqrt Scan
    ScanSum Select SetTensorToken Shli Shri Sin Sinh Sqrt StoreIndex StorePtrTko StoreTile
    StoreTileAtCurrentBlock StoreViewTkoMut Subf Subi Tan Tanh TrueDiv Trunci Unpack Xori
}
