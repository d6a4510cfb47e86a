"""A kernel's marker type, and the `LoadedModule` of a `#[cuda_module]` with its methods."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.launchers.template import Template, named
from oxidec.parser import ast
from oxidec.parser.derive.generics import copy_syntax
from oxidec.resolve.defs import Def, DefKind

_RUN_TIME_WIDTHS = ("Runtime2DIndex", "RuntimeRowMajorTiles")
_ASYNC_SUFFIXES = ("async", "async_owned", "async_unchecked", "async_owned_unchecked")
_STATUS = "@Result<(), @DriverError>"


class _Kernel:
    """The text by which generated code names one kernel."""

    def __init__(self, definition: Def) -> None:
        self.name, self.node = definition.name, definition.node
        self.params = [p for p in self.node.generics.params if type(p) is not ast.LifetimeParam]
        self.arguments = ", ".join(f"r#{param.ident.name}" for param in self.params)
        self.marker = f"self::__{self.name}_CudaKernel<{self.arguments}>"
        self.entry = f"@entry_name(&self::r#{self.name}::<{self.arguments}>)"
        self.type_params = [p.ident.name for p in self.params if type(p) is ast.TypeParam]


def marker(definition: Def) -> Iterator[ast.Item]:
    template, kernel = Template("cuda_host", "kernel", definition), _Kernel(definition)
    declared = ", ".join(
        f"const r#{param.ident.name}: {template.type(param.ty)}"
        if type(param) is ast.ConstParam
        else f"r#{param.ident.name}: ?@Sized"
        for param in kernel.params
    )
    used = "".join(f"*const r#{name}, " for name in kernel.type_params)
    yield template.item(
        f"pub struct __{kernel.name}_CudaKernel<{declared}>(@PhantomData<fn({used})>);"
    )
    if not kernel.params:
        constant = f'const PTX_NAME: &\'static str = "{kernel.name}";'
        yield template.item(f"impl @CudaKernel for {kernel.marker} {{ {constant} }}")
        return
    rest = f"ptx_name() -> &'static str {{ {kernel.entry} }}"
    yield template.item(
        f"impl @GenericCudaKernel for {kernel.marker} {{ fn {rest} }}", like=kernel.node
    )
    yield template.item(f"pub fn {kernel.name}_{rest}", like=kernel.node)


def loaded_module(module: Def) -> Iterator[ast.Item]:
    template = Template("cuda_host", "cuda_module", module)
    kernels = _children(module, DefKind.FN, "kernel")
    yield template.item("pub struct LoadedModule { module: @Arc<@CudaModule> }")
    yield template.item(
        "impl @Clone for LoadedModule {"
        "fn clone(&self) -> Self { Self { module: @Clone::clone(&self.module) } } }"
    )
    yield template.item(
        "impl @fmt::Debug for LoadedModule {"
        "fn fmt(&self, f: &mut @fmt::Formatter<'_>) -> @fmt::Result {"
        'f.write_str("LoadedModule") } }'
    )
    lacking = ", ".join(f"{k.name}_{suffix}" for k in kernels for suffix in _ASYNC_SUFFIXES)
    methods: ast.Impl = template.item(
        f"#[lacks({lacking})] impl LoadedModule {{"
        "pub fn as_cuda_module(&self) -> &@Arc<@CudaModule> { &self.module } }"
    )
    if module.attribute("cuda_module"):
        loaders = _loaders(template, _has_contract(module))
        # A function of the user's keeps its name, since Python needs no loader.
        yield from [loader for loader in loaders if not module.child(loader.ident.name)]
    else:
        methods.items.append(
            template.item(
                "pub fn from_parent(parent: &super::LoadedModule) -> @Result<Self, @DriverError> {"
                "@Ok(Self { module: @Clone::clone(parent.as_cuda_module()) }) }"
            )
        )
    for kernel in kernels:
        methods.items += _kernel_methods(kernel)
    for constant in _children(module, DefKind.STATIC, "constant"):
        methods.items += _setters(constant)
    yield methods


def _children(module: Def, kind: DefKind, attribute: str) -> list[Def]:
    return [child for child in module.children if child.kind is kind and child.attribute(attribute)]


def _has_contract(module: Def) -> bool:
    inner = (child for child in module.children if child.kind is DefKind.MODULE)
    return bool(_children(module, DefKind.FN, "launch_contract")) or any(map(_has_contract, inner))


def _loaders(template: Template, is_unsafe: bool) -> Iterator[ast.Fn]:
    head = "pub unsafe fn" if is_unsafe else "pub fn"
    context, loaded = "context: &@Arc<@CudaContext>", "@Result<LoadedModule, @EmbeddedModuleError>"
    yield template.item(
        f"{head} load({context}) -> {loaded} {{ @Ok(LoadedModule {{ module: @load(context)? }}) }}"
    )
    yield template.item(
        f"{head} load_named({context}, name: &str) -> {loaded} {{"
        "@Ok(LoadedModule { module: @load_kernel_module(context, name)? }) }"
    )
    yield template.item(
        f"{head} from_module(module: @Arc<@CudaModule>) -> @Result<LoadedModule, @DriverError> {{"
        "@Ok(LoadedModule { module }) }"
    )


def _kernel_methods(definition: Def) -> list[ast.Item]:
    template, kernel = Template("cuda_host", "cuda_module", definition), _Kernel(definition)
    passed = [
        _passed(template, f"argument_{position}", param.ty)
        for position, param in enumerate(kernel.node.sig.params)
    ]
    parameters = ", ".join(declared for declared, _ in passed)
    words = f"&[{', '.join(sent for _, sent in passed)}]"
    raw = (
        f"(&self, stream: &@CudaStream, config: @LaunchConfig, {parameters}) -> {_STATUS} {{ unsafe"
        f"{{ self.module.launch({kernel.entry}, stream, config, (0, 0, 0), false, {words}) }} }}"
    )
    if contract := definition.attribute("launch_contract"):
        safety = "unsafe" if kernel.node.sig.is_unsafe else ""
        texts = [
            *_preparers(kernel, contract),
            f"{safety} fn r#{kernel.name}(&self, stream: &@CudaStream,"
            f"prepared: &@PreparedLaunch<{kernel.marker}>, {parameters})"
            "-> @Result<(), @LaunchContractError> {"
            f"unsafe {{ prepared.__launch(stream, {words}) }} }}",
            f"unsafe fn {kernel.name}_unchecked{raw}",
        ]
    else:
        texts = [f'#[once_safe = "{kernel.name}"] unsafe fn r#{kernel.name}{raw}']
    methods = [template.item(text, like=kernel.node) for text in texts]
    for method in methods:
        method.vis = copy_syntax(kernel.node.vis)
    return methods


def _preparers(kernel: _Kernel, contract: ast.Attribute) -> Iterator[str]:
    stated = contract.meta().find("domain")
    domain = stated.value.value if stated and stated.value else None
    rest = (
        f"config: @LaunchConfig{domain if domain in (2, 3) else 1}D)"
        f"-> @Result<@PreparedLaunch<{kernel.marker}>, @LaunchContractError> {{ unsafe {{"
        f"@PreparedLaunch::__prepare(self.module.entry({kernel.entry}), config.__raw()) }} }}"
    )
    yield f"fn prepare_{kernel.name}(&self, {rest}"
    if kernel.type_params:
        witnesses = "".join(f"_: &r#{name}, " for name in kernel.type_params)
        yield f"fn prepare_{kernel.name}_for(&self, {witnesses}{rest}"


def _passed(template: Template, name: str, ty: ast.Type) -> tuple[str, str]:
    """The host's parameter for one of the kernel's, and the words that carry it."""
    if type(ty) is ast.RefType and type(ty.ty) is ast.SliceType:
        buffer = f"@DeviceBuffer<{template.type(ty.ty.element)}>"
        return f"{name}: &{'mut ' * ty.is_mut}{buffer}", f"{name}.word()"
    head, arguments = named(ty)
    if head == "DisjointSlice" and arguments:
        element = template.type(arguments[0])
        if named(arguments[-1])[0] in _RUN_TIME_WIDTHS:
            return f"{name}: @RowWidth<'_, {element}>", f"@rows(&{name}), @width(&{name})"
        return f"{name}: &mut @DeviceBuffer<{element}>", f"{name}.word()"
    value = arguments[0] if head == "Uniform" and arguments else ty
    return f"{name}: {template.type(value)}", f"@bytes(&{name})"


def _setters(constant: Def) -> Iterator[ast.Item]:
    template = Template("cuda_host", "cuda_module", constant)
    for ty in named(constant.node.ty)[1][:1]:
        head, value = f"pub fn set_{constant.name.lower()}", f"value: &{template.type(ty)}"
        forms = (("", "stream: &@CudaStream,", "@Some(stream)"), ("_blocking", "", "@None"))
        for suffix, parameter, stream in forms:
            yield template.item(
                f"{head}{suffix}(&self, {parameter} {value}) -> {_STATUS} {{"
                f'self.module.set_constant("{constant.path}", {stream}, @bytes(value)) }}'
            )
