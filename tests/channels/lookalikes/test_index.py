import numpy as np

from crawler.channels.image import SKETCH_LENGTH, ImageFacts
from crawler.channels.lookalikes.index import NEAREST, Index


def facts(sketch, width=300):
    text = sketch.astype(np.uint8).tobytes().hex()
    return ImageFacts("image/png", "png", width, 200, text[:16], text[16:32], text)


def test_noisy_copies_find_their_originals_among_thousands():
    random = np.random.default_rng(1)
    originals = random.integers(20, 235, (3000, SKETCH_LENGTH))
    copies = originals[:100] + random.integers(-15, 16, (100, SKETCH_LENGTH))
    index = Index([facts(sketch) for sketch in (*originals, *copies)])
    assert [index.earlier_lookalikes(3000 + n) for n in range(100)] == [[n] for n in range(100)]


def test_a_crowded_template_gives_a_bounded_list_with_the_nearest_first():
    random = np.random.default_rng(1)
    slides = random.integers(20, 235, SKETCH_LENGTH) + random.integers(-5, 6, (3000, SKETCH_LENGTH))
    nominees = Index([facts(sketch) for sketch in (*slides, slides[7] + 1)]).earlier_lookalikes(3000)
    assert (nominees[0], len(nominees)) == (7, NEAREST)


def test_another_shape_is_not_nominated():
    sketch = np.arange(SKETCH_LENGTH)
    assert Index([facts(sketch, 600), facts(sketch, 310), facts(sketch)]).earlier_lookalikes(2) == [1]
