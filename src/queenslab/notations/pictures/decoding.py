"""Turns a file's bytes into an upright RGB image, in bounded memory."""

import warnings
from io import BytesIO
from math import ceil, sqrt

from PIL import Image, ImageOps

from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_PICTURE_BYTES

MAX_PIXELS = 40_000_000
"""An 8K screen has 33 million."""
_KEPT_PIXELS = 9_000_000
"""A larger picture is shrunk. A 4K screen is not."""
_TOO_LARGE = f"the picture has more than the limit of {MAX_PIXELS:,} pixels; crop it to the board"


def decode(data: bytes) -> Image.Image:
    if len(data) > MAX_PICTURE_BYTES:
        raise InputError(f"the picture has more than the limit of {MAX_PICTURE_BYTES:,} bytes")
    try:
        # Pillow warns of odd metadata, which does not matter, and of sizes that are refused here.
        with warnings.catch_warnings(action="ignore"):
            return _decode(data)
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except Exception:  # Pillow raises many kinds, down to a TypeError for a damaged tag.
        raise InputError("the picture is damaged, or is not a PNG, JPEG or WebP file") from None


def _decode(data: bytes) -> Image.Image:
    header = _open(data)
    if header.width * header.height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    is_phone_jpeg = header.format == "MPO"  # Its further frames are previews and depth maps.
    if getattr(header, "is_animated", False) and not is_phone_jpeg:
        raise InputError("the picture is an animation; save the frame that shows the puzzle")
    header.verify()  # Decoding alone skips a PNG's checksums.
    image = _open(data)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":  # Converting would clip its greys, not scale them.
        image = image.point(lambda grey: grey / 256)
    colours = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.close()
    return _on_white(shrunk(colours, _KEPT_PIXELS))


def _open(data: bytes) -> Image.Image:
    return Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP"))


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    return page


def shrunk(image: Image.Image, most_pixels: int) -> Image.Image:
    """The image, made smaller by a whole factor, if it has more pixels than that."""
    factor = ceil(sqrt(image.width * image.height / most_pixels))
    return image.reduce(factor) if factor > 1 else image
