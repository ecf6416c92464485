import random
import zlib

import pytest

import kikiwake as kw

WORDS = ["アシモト", "カシオ", "アシ", "アシモトー", "ア" * 200]


@pytest.fixture
def index():
    return kw.Index([*WORDS, kw.Entry("橋本\ud800", "はしもと", {"県": "神奈川"})])


@pytest.fixture
def saved(index, tmp_path):
    index.save(tmp_path / "words.index")
    return tmp_path / "words.index"


def test_a_saved_index_gives_the_same_hits_with_any_profile(index, saved):
    opened = kw.Index.from_file(saved)
    for options in ({}, {"profile": "spelling"}, {"where": {"県": "神奈川"}}):
        assert opened.search("足音", **options) == index.search("足音", **options)


def test_every_cut_and_every_changed_byte_is_refused(saved):
    data = saved.read_bytes()
    cuts = [data[:size] for size in range(1, len(data), 7)]
    changes = [
        data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :] for at in range(0, len(data), 5)
    ]
    for damaged in [*cuts, *changes, data + b"\n"]:
        saved.write_bytes(damaged)
        with pytest.raises(kw.InputError):
            kw.Index.from_file(saved)


def test_bad_arrays_under_a_good_checksum_never_reach_the_kernel(saved):
    body, draw, refused = saved.read_bytes()[:-4], random.Random(0), 0
    start = body.index(b"\n", 20) // 64 * 64 + 64
    for _ in range(500):
        changed = bytearray(body)
        changed[start + draw.randrange(2600)] = draw.randrange(256)
        saved.write_bytes(changed + zlib.crc32(changed).to_bytes(4, "little"))
        try:
            assert len(kw.Index.from_file(saved).search("アシオト", 3)) == 3
        except kw.InputError:
            refused += 1
    assert refused > 300


def test_a_newer_version_is_refused_by_name(saved):
    saved.write_bytes(saved.read_bytes().replace(b'"version": 3', b'"version": 4'))
    with pytest.raises(kw.InputError, match="version 4"):
        kw.Index.from_file(saved)
