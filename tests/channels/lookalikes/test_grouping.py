import pytest
from PIL import Image

from crawler.channels.image import decode, inspect_image
from crawler.channels.lookalikes import Picture, group_folder, group_pictures
from tests.channels.drawings import chart, encode, logo, on_white, photo, write


def pictures(**files):
    files = {name: data if isinstance(data, bytes) else encode(data) for name, data in files.items()}
    return [Picture(name, inspect_image(data), lambda data=data: data, len(data)) for name, data in files.items()]


def members(pictures, **decisions):
    return sorted(group.members for group in group_pictures(pictures, **decisions))


def shrunk(image, factor=2):
    return image.resize((image.width // factor, image.height // factor))


def watermarked(image):
    position = (image.width - 8, image.height - 8)
    return write(image, position, "news.example", 16, anchor="rd", fill="white", stroke_width=1, stroke_fill="black")


def animation(*seeds):
    first, *rest = (photo(seed, (120, 80)) for seed in seeds)
    return encode(first, "GIF", save_all=True, append_images=rest)


def disc(colour):
    circle = f'<circle cx="12" cy="12" r="9" fill="{colour}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{circle}</svg>'.encode()


COPIES = {
    "resized": shrunk,
    "saved as JPG": lambda image: encode(image, "JPEG", quality=45),
    "saved as WEBP": lambda image: encode(image, "WEBP", quality=60),
    "saved as AVIF": lambda image: encode(image, "AVIF", quality=60, speed=10),
    "cropped": lambda image: image.crop((17, 3, image.width - 5, image.height - 11)),
    "watermarked": watermarked,
}
DIFFERENT = {
    "one value": (chart(), chart(values=(40, 65, 36, 80, 55))),
    "one digit": (chart(), chart("Rainfall in 2028")),
    "colour": (chart(colour=(200, 60, 60)), chart(colour=(40, 140, 60))),
    "pale colour": (chart(colour="whitesmoke"), chart(colour="wheat")),
    "title in a corner": tuple(write(chart(""), (12, 10), title, 24) for title in ("North side", "South side")),
    "page number": tuple(write(chart(), (610, 370), number, 20) for number in "35"),
    "shape": (photo(), photo().resize((480, 290))),
    "flat colour": (Image.new("RGB", (64, 64), "red"), Image.new("RGB", (64, 64), "blue")),
    "only in alpha": (logo("Arden"), logo("Ardon")),
    "later frames": (animation(1, 2, 3), animation(1, 4, 5)),
    "still and moving": (animation(1), animation(1, 2)),
    "drawings": (disc("red"), disc("green")),
}


@pytest.mark.parametrize("original", [photo(), chart()], ids=["photo", "chart"])
@pytest.mark.parametrize("change", COPIES)
def test_a_copy_is_grouped_under_its_original_and_the_change_is_named(original, change):
    (group,) = group_pictures(pictures(copy=COPIES[change](original), original=original))
    assert group.best == "original"
    assert group.evidence == {"copy": change}


@pytest.mark.parametrize(("one", "other"), DIFFERENT.values(), ids=DIFFERENT)
def test_different_pictures_stay_apart(one, other):
    assert members(pictures(one=one, other=other, same=one)) == [["one", "same"]]


@pytest.mark.parametrize(
    ("best", "other", "reason"),
    [
        (encode(photo(), "JPEG"), shrunk(photo()), "most pixels"),
        (encode(photo(), "JPEG"), watermarked(photo()), "no watermark"),
        (logo(), encode(on_white(logo()), "JPEG", quality=100), "lossless format"),
        (encode(photo(), "JPEG", quality=90), encode(photo(), "JPEG", quality=60), "largest file"),
        (disc("red"), decode(disc("red"), 200).pixels, "vector drawing"),
    ],
    ids=range(5),
)
def test_a_group_says_why_its_best_copy_is_best(best, other, reason):
    (group,) = group_pictures(pictures(a=other, b=best))
    assert (group.best, group.reason) == ("b", reason)


def test_a_thumbnail_too_small_to_read_goes_to_the_closer_chart_and_does_not_tie_them():
    a, b = chart(), chart("Rainfall in 2028")
    found = members(pictures(a=a, b=b, small_a=shrunk(a, 5), small_b=shrunk(b, 5)))
    assert found == [["a", "small_a"], ["b", "small_b"]]


def test_pictures_that_the_hashes_do_not_nominate_are_never_loaded():
    def load():
        raise AssertionError("loaded")

    assert members(Picture(str(seed), inspect_image(encode(photo(seed))), load) for seed in range(8)) == []


def test_a_split_picture_stays_out_of_the_whole_group():
    copies = pictures(a=photo(), b=shrunk(photo()), c=shrunk(photo(), 3))
    assert members(copies, split=[("c", "b")]) == [["a", "b"]]
    assert members(copies, split=[("a", "b"), ("a", "c")]) == [["b", "c"]]


def test_joining_two_pictures_joins_their_groups():
    copies = pictures(a=chart(), small_a=shrunk(chart()), b=photo(), small_b=shrunk(photo()))
    (group,) = group_pictures(copies, joined=[("small_a", "small_b"), ("a", "no longer stored")])
    assert group.evidence == {"b": "joined by hand", "small_a": "resized", "small_b": "joined by hand"}


def test_a_match_cannot_undo_a_split_by_way_of_a_join():
    copies = pictures(a=photo(), b=shrunk(photo()), c=chart())
    assert members(copies, joined=[("b", "c")], split=[("a", "c")]) == [["c", "b"]]


@pytest.mark.parametrize("size", [(1, 1), (2000, 1), (2, 700)])
def test_extreme_shapes_can_be_compared(size):
    grey = Image.new("RGB", size, "grey")
    assert members(pictures(a=grey, b=encode(grey, "JPEG"))) == [["a", "b"]]


def test_more_copies_than_the_index_keeps_together_make_one_group():
    (found,) = members(pictures(**dict.fromkeys(map(str, range(200)), encode(photo(size=(48, 32))))))
    assert len(found) == 200


def test_a_folder_is_read_by_content_and_other_files_are_reported(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "照片").write_bytes(encode(shrunk(photo()), "WEBP"))
    (tmp_path / "photo.JPG").write_bytes(encode(photo()))
    (tmp_path / "sign-in.jpg").write_text("<html>Sign in</html>")
    groups, skipped = group_folder(tmp_path)
    assert [group.members for group in groups] == [["photo.JPG", "old/照片"]]
    assert list(skipped) == ["sign-in.jpg"]


def test_an_empty_folder_has_no_groups(tmp_path):
    assert group_folder(tmp_path) == ([], {})
