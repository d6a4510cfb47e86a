"""A kernel's marker type, and the `LoadedModule` of a `#[cuda_module]` with its methods."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.launchers import simt_lazy
from oxidec.launchers.simt_kernel import KernelText
from oxidec.launchers.template import Template, named
from oxidec.parser import ast
from oxidec.parser.derive.generics import copy_syntax
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.device import constant_arguments

_FORMS = {
    "input": ("&@DeviceBuffer<{}>", "{0}.word()"),
    "output": ("&mut @DeviceBuffer<{}>", "{0}.word()"),
    "rows": ("@RowWidth<'_, {}>", "@rows(&{0}), @width(&{0})"),
    "value": ("{}", "@bytes(&{0})"),
}
"""The host's type for each way of passing, and the words that carry it."""
_STATUS = "@Result<(), @DriverError>"


def marker(definition: Def) -> Iterator[ast.Item]:
    template, kernel = Template("cuda_host", "kernel", definition), KernelText(definition)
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
    yield from _contract(template, kernel, definition)
    if not kernel.params:
        constant = f'const PTX_NAME: &\'static str = "{kernel.name}";'
        yield template.item(f"impl @CudaKernel for {kernel.marker} {{ {constant} }}")
        return
    rest = f"ptx_name() -> &'static str {{ {kernel.entry} }}"
    yield template.item(
        f"impl @GenericCudaKernel for {kernel.marker} {{ fn {rest} }}", like=kernel.node
    )
    yield template.item(f"pub fn {kernel.name}_{rest}", like=kernel.node)


def _contract(template: Template, kernel: KernelText, definition: Def) -> Iterator[ast.Item]:
    bounds = definition.attribute("launch_bounds")
    block = kernel.contract and kernel.contract.meta().find("block")
    stated = [block.tokens] if block else constant_arguments(bounds) if bounds else []
    if kernel.contract and stated:
        yield template.item(
            f"impl @KernelLaunchContract for {kernel.marker} {{ type Config = {kernel.config};"
            f'const SPEC: @LaunchContractSpec = @LaunchContractSpec::__new("{kernel.name}",'
            f"@BlockRequirement::{'Exact' if block else 'MaxThreads'}($stated)); }}",
            like=kernel.node,
            stated=stated[0],
        )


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
    # Lazy launches triple the code to check, and only `cuda_async` can run one.
    is_lazy = any(crate.name == "cuda_async" for crate in module.crate.dependencies)
    lacking = ", ".join(f"{k.name}_{suffix}" for k in kernels for suffix in simt_lazy.SUFFIXES)
    methods: ast.Impl = template.item(
        f"#[lacks({'' if is_lazy else lacking})] impl LoadedModule {{"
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
        methods.items += _kernel_methods(kernel, is_lazy)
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
        f"{head} load_async(device: usize) -> @Result<LoadedModule, @DeviceError> {{"
        "@Ok(LoadedModule { module: @load_on(device, @None)? }) }"
    )
    yield template.item(
        f"{head} load_async_named(device: usize, name: &str) -> @Result<LoadedModule, @DeviceError>"
        "{ @Ok(LoadedModule { module: @load_on(device, @Some(name))? }) }"
    )
    yield template.item(
        f"{head} from_module(module: @Arc<@CudaModule>) -> @Result<LoadedModule, @DriverError> {{"
        "@Ok(LoadedModule { module }) }"
    )


def _kernel_methods(definition: Def, is_lazy: bool) -> list[ast.Item]:
    template, kernel = Template("cuda_host", "cuda_module", definition), KernelText(definition)
    passed = kernel.parameters(template)
    parameters = ", ".join(f"{name}: {_FORMS[how][0].format(ty)}" for name, how, ty in passed)
    words = f"&[{', '.join(_FORMS[how][1].format(name) for name, how, _ in passed)}]"
    raw = (
        f"(&self, stream: &@CudaStream, config: @LaunchConfig, {parameters}) -> {_STATUS} {{ unsafe"
        f"{{ self.module.launch({kernel.entry}, stream, config, (0, 0, 0), false, {words}) }} }}"
    )
    if kernel.contract:
        texts = [
            *_preparers(kernel),
            f"{kernel.safety} fn r#{kernel.name}(&self, stream: &@CudaStream,"
            f"prepared: &@PreparedLaunch<{kernel.marker}>, {parameters})"
            "-> @Result<(), @LaunchContractError> {"
            f"unsafe {{ prepared.__launch(stream, {words}) }} }}",
            f"unsafe fn {kernel.name}_unchecked{raw}",
        ]
    else:
        texts = [f'#[once_safe = "{kernel.name}"] unsafe fn r#{kernel.name}{raw}']
    texts += simt_lazy.methods(kernel, passed) if is_lazy else ()
    methods = [template.item(text, like=kernel.node) for text in texts]
    for method in methods:
        method.vis = copy_syntax(kernel.node.vis)
    return methods


def _preparers(kernel: KernelText) -> Iterator[str]:
    rest = (
        f"config: {kernel.config})"
        f"-> @Result<@PreparedLaunch<{kernel.marker}>, @LaunchContractError> {{ unsafe {{"
        f"@PreparedLaunch::__prepare(self.module.entry({kernel.entry}), config.__raw()) }} }}"
    )
    yield f"fn prepare_{kernel.name}(&self, {rest}"
    if kernel.type_params:
        witnesses = "".join(f"_: &r#{name}, " for name in kernel.type_params)
        yield f"fn prepare_{kernel.name}_for(&self, {witnesses}{rest}"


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
