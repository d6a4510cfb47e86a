//! The size and alignment of an allocation.
#![incomplete]

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    size: usize,
    align: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutError;
pub type LayoutErr = LayoutError;
crate::error::described!(LayoutError, |_| "invalid parameters to Layout::from_size_align";);

#[lacks(align_to, extend, for_value_raw, repeat, repeat_packed, extend_packed, dangling_ptr)]
impl Layout {
    pub const fn new<T>() -> Layout { Layout { size: size_of::<T>(), align: align_of::<T>() } }
    pub const fn for_value<T: ?Sized>(value: &T) -> Layout { Layout { size: size_of_val(value), align: align_of_val(value) } }
    pub const fn array<T>(count: usize) -> Result<Layout, LayoutError> { Self::from_size_align(count.saturating_mul(size_of::<T>()), align_of::<T>()) }
    pub const unsafe fn from_size_align_unchecked(size: usize, align: usize) -> Layout { Layout { size, align } }
    pub const fn from_size_align(size: usize, align: usize) -> Result<Layout, LayoutError> {
        if align.is_power_of_two() && size <= isize::MAX as usize - (align - 1) { Ok(Layout { size, align }) } else { Err(LayoutError) }
    }
    pub const fn size(&self) -> usize { self.size }
    pub const fn align(&self) -> usize { self.align }
    pub const fn pad_to_align(&self) -> Layout { Layout { size: self.size.next_multiple_of(self.align), align: self.align } }
}
