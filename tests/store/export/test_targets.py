import pytest

from crawler.errors import UsageError
from crawler.store.export.targets import replacing, replacing_folder, slug


def export_to(target, *names):
    with replacing_folder(target) as folder:
        for name in names:
            (folder / name).write_text(name)


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_interrupted_file_leaves_the_earlier_one(tmp_path):
    (target := tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(target) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (listing(tmp_path), target.read_text()) == (["a.csv"], "earlier")


def test_a_replaced_file_stays_private_and_linked(tmp_path):
    (target := tmp_path / "a.csv").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_folder_replaces_an_earlier_export(tmp_path):
    export_to(target := tmp_path / "out", "a", "b")
    (target / ".DS_Store").touch()
    export_to(target, "c")
    assert (listing(tmp_path), listing(target)) == (["out"], [".crawl-export", "c"])


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "thesis.docx").touch()
    with pytest.raises(UsageError, match="not an earlier export"):
        export_to(tmp_path, "a")
    assert listing(tmp_path) == ["thesis.docx"]


@pytest.mark.parametrize("name", ["a", "notes.md"])
def test_work_done_in_an_export_is_kept(tmp_path, name):
    export_to(tmp_path, "a")
    (tmp_path / name).write_text("my notes")
    with pytest.raises(UsageError, match=f"{name} was added or edited"):
        export_to(tmp_path, "a")
    assert (tmp_path / name).read_text() == "my notes"


def test_slugs_fit_in_a_file_name():
    assert [slug("../../etc/Passwd"), slug("Keeper's letter: 1926"), slug("🌊")] == [
        "etc-passwd",
        "keepers-letter-1926",
        "",
    ]
    assert slug("港" * 200) == "港" * 26
