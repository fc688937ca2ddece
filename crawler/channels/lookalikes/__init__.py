"""Group pictures that are copies of one another: hashes nominate, and pixels, colour and shape confirm."""

from crawler.channels.lookalikes.copies import Group, Picture
from crawler.channels.lookalikes.grouping import group_folder, group_pictures

__all__ = ["Group", "Picture", "group_folder", "group_pictures"]
