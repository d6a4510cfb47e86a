//! The attributes of kernels. They stay on their items, where the compiler reads them.

macro_rules! attributes {
    ($($name:ident)*) => { $(
        #[builtin_attribute]
        macro_rules! $name { () => {} }
    )* };
}

attributes! {
    kernel device cuda_module launch_bounds launch_contract cluster_launch cooperative_launch
    constant convergent pure readonly
}
