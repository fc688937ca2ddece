"""A decoded picture, reduced to what comparing needs."""

import math
from dataclasses import replace

from PIL import Image, ImageFilter

from crawler.channels.decoding import Decoded

GREY_SIDE = 1024
COLOUR_SIDE = 256

Size = tuple[int, int]
Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of a picture's width and height
WHOLE: Box = (0, 0, 1, 1)


class Layer:
    """A picture shrunk by a whole factor, which is much quicker than resizing it."""

    def __init__(self, image: Image.Image, side: int, mode: str) -> None:
        factor = math.ceil(max(image.size) / side)
        self.image = (image.reduce(factor) if factor > 1 else image).convert(mode)
        self._width, self._height = image.width / factor, image.height / factor  # the last pixel may be a part one

    def sample(self, box: Box, size: Size) -> Image.Image:
        left, top, right, bottom = box
        area = (left * self._width, top * self._height, right * self._width, bottom * self._height)
        return self.image.resize(size, Image.Resampling.BILINEAR, area)


class View:
    def __init__(self, picture: Decoded) -> None:
        self.width, self.height = picture.width, picture.height
        self.grey = Layer(picture.pixels, GREY_SIDE, "L")
        self.colour = Layer(picture.pixels, COLOUR_SIDE, "YCbCr")
        self.later: View | None = None
        if picture.later_frame:
            self.later = View(replace(picture, pixels=picture.later_frame, later_frame=None))
        self._squares: dict[int, Image.Image] = {}

    def square(self, side: int) -> Image.Image:
        """The whole picture in grey, softened and squeezed into a square."""
        if side not in self._squares:
            layer = self.colour if side <= COLOUR_SIDE / 4 else self.grey
            self._squares[side] = layer.sample(WHOLE, (side, side)).getchannel(0).filter(ImageFilter.BoxBlur(1))
        return self._squares[side]
