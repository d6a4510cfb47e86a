import hashlib
import io
import json
import zipfile

import pytest
from runtime import handmade

from oxidec.bundle import archive, codec
from oxidec.bundle.errors import BundleError
from oxidec.bundle.manifest import runs_on

DATA = handmade.bundle().to_bytes()


def edited(name, change, reseal=False):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(DATA)) as old, zipfile.ZipFile(output, "w") as new:
        new.comment = old.comment
        for member in old.namelist():
            data = change(old.read(member)) if member == name else old.read(member)
            new.writestr(member, data)
            if reseal and member == name:
                new.comment = b"oxidec bundle " + hashlib.sha256(data).hexdigest().encode()
    return output.getvalue()


def with_manifest(**fields):
    return edited(
        "manifest.json", lambda text: json.dumps(json.loads(text) | fields).encode(), True
    )


def test_a_bundle_survives_a_round_trip_byte_for_byte():
    read = archive.parse_bundle(DATA, "k.oxb")
    assert codec.same(read.manifest, handmade.bundle().manifest)
    assert read.sources == {"kernels.rs": handmade.SOURCE} and read.ptx("sm_90") == handmade.PTX
    assert read.to_bytes() == DATA


def test_unknown_fields_are_ignored():
    assert archive.parse_bundle(with_manifest(later=[1]), "k.oxb").manifest.name == "kernels"


BAD = {
    "damaged or truncated": DATA[: len(DATA) // 2],
    "not an oxidec bundle": b"hello",
    "sm_90.ptx does not match": edited("ptx/sm_90.ptx", lambda text: text + b" "),
    "kernels.rs does not match": edited("src/kernels.rs", lambda text: b""),
    "manifest does not match": edited("manifest.json", lambda text: text.replace(b"256", b"512")),
    "format 2, which is newer": with_manifest(format=2),
    r"kernels\[0\].name is missing": with_manifest(kernels=[{}]),
    "name cannot be 3": with_manifest(name=3),
    "`vecadd` is in no image": with_manifest(images=[]),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_bundle_says_how_to_rebuild(message):
    with pytest.raises(BundleError, match=f"k.oxb .*{message}.*`oxidec build`"):
        archive.parse_bundle(BAD[message], "k.oxb")


def test_no_damage_changes_what_is_read():
    good = archive.parse_bundle(DATA, "k.oxb")
    for position in [*range(0, len(DATA), 997), *range(len(DATA) - 330, len(DATA), 3)]:
        damaged = bytearray(DATA)
        damaged[position] ^= 0x41
        try:
            read = archive.parse_bundle(bytes(damaged), "k.oxb")
        except BundleError:
            continue
        assert (read.digest, read.members) == (good.digest, good.members)


def test_sources_outside_the_root_stay_inside_the_zip():
    sources = {"../dep/lib.rs": b"1", "%2E%2E/dep/lib.rs": b"2", "/etc/table": b"3"}
    built = archive.pack(handmade.bundle().manifest, {"sm_90": ""}, sources)
    assert not any(".." in name or "//" in name for name in built.members)
    assert archive.parse_bundle(built.to_bytes(), "k.oxb").sources == sources


def test_targets_run_on_the_right_chips():
    chips = [(7, 5), (8, 6), (9, 0), (10, 0)]
    assert [runs_on("sm_80", chip) for chip in chips] == [False, True, True, True]
    assert [runs_on("sm_90a", chip) for chip in chips] == [False, False, True, False]
