import pytest
from parsing import parsed, trees_of

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError
from oxidec.diagnostics.span import Expansion
from oxidec.parser.builtin_macros import expand_builtin
from oxidec.parser.builtin_macros.call import as_macro_call
from oxidec.parser.cfg import configure
from oxidec.parser.derive import derive
from oxidec.parser.printing import print_tokens


class Host:
    config = frozenset({("unix", None), ("feature", "fast")})
    sink = DiagnosticSink()

    def module_path(self):
        return "kernels::math"

    def env(self, name):
        return {"MODE": "debug"}.get(name)

    def read_file(self, path, relative_to):
        if path != "table.rs":
            raise FileNotFoundError(2, "No such file")
        return path, b"[1, 2]"

    def expand_eagerly(self, call):
        name = call.path.text
        return expand_builtin(name, call.args, Expansion(name, call.span, None, 1), self)


def expanded(source):
    return Host().expand_eagerly(as_macro_call(trees_of(source)))


def squeezed(source):
    return print_tokens(expanded(source)).replace(" ", "").replace("r#", "")


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("concat!('a', \"b\", 0x10, -1.50, true, stringify!(c), )", "ab16-1.50truec"),
        ("stringify!(a+b , f (x)\n.y [ 1 ] { c })", "a+b, f(x).y [1] { c }"),
        ("\n line!()", 2),
        ("\n column!()", 2),
        ("file!()", "test.rs"),
        ("module_path!()", "kernels::math"),
        ('env!(concat!("MO", "DE"))', "debug"),
        ('cfg!(all(unix, feature = "fast", not(test), true))', True),
        ("cfg!(any())", False),
        ('include_str!("table.rs")', "[1, 2]"),
        ('include_bytes!("table.rs")', b"[1, 2]"),
        ('paste!([<"llvm." Add:lower _ 32>])', "llvm.add_32"),
    ],
)
def test_literal_results(source, value):
    assert parsed("expr", expanded(source)).lit.value == value


def test_other_results():
    assert squeezed('include!("table.rs")') == "[1,2]"
    assert squeezed("paste!(fn [<add_ rn _f32>]() {})") == "fnadd_rn_f32(){}"
    assert squeezed('option_env!("NO")') == "$crate::option::Option::None::<&'staticstr>"
    offset = parsed("expr", expanded("offset_of!(S<A, B>, a.0.1)"))
    assert [field.name for field in offset.fields] == ["a", "0", "1"]


def test_format_arguments_are_evaluated_in_order_and_listed_by_placeholder():
    source = 'format_args!("{{{x:>w$.*}{:#x?}{0}", 2, y + 1, w = 5)'
    assert squeezed(source).replace("$crate::fmt::", "").replace("rt::", "") == (
        'Arguments::new("{{{:>*.*}{:#x?}{}",&match(&2,&y+1,&5,&x,){args=>(count(args.2),'
        "(count(args.0),(display(args.3),(debug(args.1),(display(args.0),())))))})"
    )
    parsed("expr", expanded(source))


@pytest.mark.parametrize(
    ("source", "template"),
    [
        ("panic!()", "explicit panic"),
        ('panic!("{}!", "{a}")', "{{a}}!"),
        ('__prefixed_panic!("not yet: ", "{a:04}")', "not yet: {:04}"),
        (
            '__comparison_panic!("==", l, r, "{}", 1)',
            "assertion `left == right` failed: {}\n  left: {:?}\n right: {:?}",
        ),
    ],
)
def test_panic_templates(source, template):
    assert parsed("expr", expanded(source)).args[0].lit.value == template


def test_an_assertion_quotes_its_condition():
    check = parsed("expr", expanded("assert!(a == S { b }, )"))
    assert check.condition.operand.op == "=="
    assert check.then_block.tail.args[0].lit.value == "assertion failed: a == S {{ b }}"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('format_args!("{} {}", 1)', "uses argument 2"),
        ('format_args!("", 1)', "does not use every"),
        ('format_args!("{")', "no valid placeholder"),
        ('format_args!("{:d}", 1)', "not a way to format"),
        ("format_args!(text)", "needs a string literal"),
        ('format_args!(concat!("{a}"))', "cannot capture"),
        ("concat!(a)", "joins only"),
        ('compile_error!("stop")', "^stop$"),
        ('env!("NO")', "is not set"),
        ('include!("no.rs")', "cannot read `no.rs`"),
        ("cfg!(either(a))", "is not `all`"),
    ],
)
def test_misuse(source, message):
    with pytest.raises(FatalError, match=message):
        expanded(source)


@pytest.mark.parametrize(
    ("attributes", "left"),
    [
        ("#[cfg(unix)] #[a]", ["a"]),
        ("#[a] #[cfg(test)]", None),
        ("#[cfg_attr(unix, a, cfg_attr(unix, b(c)))] #[cfg_attr(test, d)] #[e]", ["a", "b", "e"]),
        ("#[cfg_attr(unix, cfg(test))]", None),
    ],
)
def test_configure(attributes, left):
    attrs = parsed("item", f"{attributes} struct S;").attrs
    stays = configure(attrs, Host.config, DiagnosticSink())
    assert ([attr.name for attr in attrs] if stays else None) == left


def derived(name, source):
    item, sink = parsed("item", source), DiagnosticSink()
    return item, derive(name, item, Expansion(name, item.span, None, 1), sink), sink.diagnostics


def test_a_derived_impl_has_its_own_generics_with_the_trait_added():
    source = "struct S<'a, T: Tr = u8, const N: usize = 1>(&'a [T::Item; N]);"
    item, [impl], _ = derived("Clone", source)
    _, ty, length = impl.generics.params
    assert [bound.path.text for bound in ty.bounds] == ["$crate::clone::Clone", "Tr"]
    assert (ty.default, length.default) == (None, None)
    assert ty.bounds[1].path is not item.generics.params[1].bounds[0].path
    assert [predicate.ty.path.text for predicate in impl.generics.predicates] == ["T::Item"]


@pytest.mark.parametrize(
    "name", ["Clone", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"]
)
@pytest.mark.parametrize(
    "source",
    [
        "struct S;",
        "#[repr(packed)] struct S<T>(T, u8);",
        "enum E { #[default] A, B(f32, u8), C { r#type: u8 } }",
    ],
)
def test_every_shape_derives(name, source):
    _, impls, diagnostics = derived(name, source)
    assert (impls[0].trait_ref.segments[-1].ident.name, diagnostics) == (name, [])


@pytest.mark.parametrize(
    ("name", "source", "code"),
    [
        ("Clone", "fn f() {}", "E0774"),
        ("Default", "enum E { A }", "E0665"),
        ("Default", "enum E { #[default] A(u8) }", None),
        ("Debug", "union U { a: u8 }", None),
    ],
)
def test_refused_derives(name, source, code):
    _, impls, diagnostics = derived(name, source)
    assert (impls, [diagnostic.code for diagnostic in diagnostics]) == ([], [code])
